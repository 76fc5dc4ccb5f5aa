import { Authority } from '../../src/authority/authority';
import { PolicyRules } from '../../src/authority/policy-rules';
import { TurnScheduler } from '../../src/conversation/turn/turn-scheduler';
import { ErraticModel } from './erratic-model';
import { simulate } from './simulate';
import { checkCoverage, tally } from './tally';

it('keeps every promise through random events and faults', async () => {
  const counts = new Map<string, number>();
  for (let seed = 1; seed <= 12; seed++) tally(counts, await simulate(seed));
  checkCoverage(counts, 12);
  expect([...counts.keys()]).toEqual(
    expect.arrayContaining([
      ...['completed', 'cancelled', 'failed', 'paused'].map((state) => `turn ${state}`),
      ...['granted', 'denied', 'expired', 'void'].map((state) => `approval ${state}`),
      ...['coalesced', 'stale', 'overflow'].map((disposition) => `receipt ${disposition}`),
      ...['overflowed', 'looped', 'refused a form', 'refused a message'].map((what) => `model ${what}`),
      ...['shown', 'stored', 'unconfirmed', 'retry', 'refused', 'hung'].map((what) => `send ${what}`),
      ...["ran under a rule's confirm", "ran under a rule's review", 'ran after being aside'],
      ...['handover to staff', 'handover to agent', 'values clear', 'values against', 'values unclear'],
      ...['skill success', 'skill unknown', 'post repeat', 'post unavailable'],
      ...['skill ahead success', 'skill ahead failed', 'reads together'],
    ]),
  );
}, 120_000);

it('fails if a gate lets anything but an allowed read run ahead', async () => {
  const broken = jest.spyOn(Authority.prototype, 'isFreeRead');
  broken.mockImplementation(({ arguments: args }) => args.guessed === true);
  await expect(simulate(1).finally(() => broken.mockRestore())).rejects.toThrow('is not an allowed read');
});

it('fails if a gate ignores the rules', async () => {
  const broken = jest.spyOn(PolicyRules.prototype, 'strictest').mockReturnValue(undefined);
  await expect(simulate(1).finally(() => broken.mockRestore())).rejects.toThrow(
    /own approval|is denied|weaker/,
  );
});

it('fails if the agent works on while staff have the conversation', async () => {
  const broken = jest.spyOn(TurnScheduler.prototype, 'stopForStaff').mockReturnValue();
  await expect(simulate(1).finally(() => broken.mockRestore())).rejects.toThrow('while staff ha');
});

it('fails if its model has stopped working', async () => {
  const counts = new Map<string, number>();
  const broken = jest.spyOn(ErraticModel.prototype, 'complete');
  broken.mockResolvedValue({ kind: 'failed', reason: 'broken', cause: 'It is broken.' });
  const run = await simulate(1).finally(() => broken.mockRestore());
  for (let runs = 0; runs < 12; runs++) tally(counts, run);
  expect(() => checkCoverage(counts, 12)).toThrow(
    /bubble by the model.*skill success.*approval granted.*adopted/,
  );
});

it('does the same for the same seed', async () => {
  const receipts = async () =>
    (await simulate(99)).witnesses.map(({ log }) => log.filter(({ type }) => type === 'receipt'));
  expect(await receipts()).toEqual(await receipts());
});
