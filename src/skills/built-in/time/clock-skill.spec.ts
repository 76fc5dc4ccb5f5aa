import { type RunningSkills, startBuiltInSkills } from '../../../../test/support/built-in-skills';

let app: RunningSkills;
beforeEach(async () => (app = await startBuiltInSkills()));
afterEach(() => app.close());

it("tells the time in the conversation's zone", async () => {
  expect(await app.run('clock.now', {}, { timezone: 'Pacific/Kiritimati' })).toEqual({
    status: 'success',
    summary: 'It is 00:18 on Thursday 4 February 2027.',
    details: { time: '2027-02-04T00:18:00.000+14:00', timezone: 'Pacific/Kiritimati' },
  });
});

it.each([
  ['asia/tokyo', '19:18 on Wednesday 3 February 2027 in Asia/Tokyo'],
  ['São Paulo', '07:18 on Wednesday 3 February 2027 in São Paulo (America/Sao_Paulo)'],
  ['Kolkata', '15:48 on Wednesday 3 February 2027 in Kolkata (Asia/Kolkata)'],
  ['Pacific time', '02:18 on Wednesday 3 February 2027 in Pacific time (America/Los_Angeles)'],
])('needs no network for %s', async (location, time) => {
  expect((await app.run('clock.now', { location })).summary).toBe(`It is ${time}.`);
  expect(app.openMeteo.requests).toEqual([]);
});

it.each([
  ['tomorrow', 'That is Thursday 4 February 2027.'],
  ['last Wednesday', 'That is Wednesday 27 January 2027.'],
  ['3 days ago', 'That is Sunday 31 January 2027.'],
  ['in 1 1/2 hours', 'That is 11:48 on Wednesday 3 February 2027.'],
  ['in ¾ of an hour', 'That is 11:03 on Wednesday 3 February 2027.'],
  ['now', 'It is 10:18 on Wednesday 3 February 2027.'],
  ['Easter', 'I couldn\'t work out a day from "Easter". Which day do you mean?'],
])('answers for "%s"', async (when, summary) => {
  expect((await app.run('clock.now', { when }, { timezone: 'UTC' })).summary).toBe(summary);
});

it('looks any other place up', async () => {
  expect((await app.run('clock.now', { location: 'Paris, Texas' })).summary).toBe(
    'It is 04:18 on Wednesday 3 February 2027 in Paris, Texas, United States.',
  );
});

it.each([
  ['Atlantis', `I couldn't find a place called "Atlantis". Which town or city do you mean?`],
  ['Nullhaven', "I don't know the time zone in Nullhaven."],
])('fails plainly for %s', async (location, summary) => {
  expect(await app.run('clock.now', { location })).toEqual({ status: 'failed', summary });
});
