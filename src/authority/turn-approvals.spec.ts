import { ENGLISH } from '../../config/sentences';
import { VirtualClock } from '../../test/support/virtual-clock';
import { TurnApprovals } from './turn-approvals';

it('waits only a minute more once another speaker is waiting', async () => {
  const clock = new VirtualClock();
  let waitingSince: number | null = null;
  const host = {
    speaker: 'Ana',
    sentences: () => ENGLISH,
    actionOf: () => 'pay',
    notice: () => 'b_1',
    asking: jest.fn(),
    changed: jest.fn(),
    othersWaitingSince: () => waitingSince,
    isAside: () => false,
  };
  const approvals = new TurnApprovals(clock, host, null);
  const request = { callId: 'c_1', skillId: 'bank.pay', arguments: {}, action: 'pay', inDoubt: false };
  const asking = approvals.ask({ ...request, policy: 'confirm', timeoutMs: 900_000 });

  await clock.advance(300_000);
  waitingSince = clock.now();
  approvals.refresh();
  await clock.advance(59_999);
  expect(approvals.pending).not.toBeNull();
  await clock.advance(1);
  expect(await asking).toMatchObject({ state: 'expired' });
});
