import fc from 'fast-check';
import { nextOccurrence } from './recurrence';
import { describeDue, resolveWhen } from './resolve-when';

/** A Wednesday. */
const MOMENT = { nowMs: Date.parse('2027-02-03T14:00Z'), timezone: 'UTC', language: 'en' };

function resolve(words: string, changes = {}) {
  const when = resolveWhen(words, { ...MOMENT, ...changes });
  return when.kind === 'due' ? new Date(when.at).toISOString().slice(0, 16) : when.question;
}

function occurrences(words: string, count: number, changes = {}) {
  const when = resolveWhen(words, { ...MOMENT, ...changes });
  if (when.kind !== 'due' || !when.recurrence) throw new Error(`"${words}" does not recur`);
  const times = [when.at];
  while (times.length < count) times.push(nextOccurrence(when.recurrence, times.at(-1)!));
  return times.map((time) => new Date(time).toISOString().slice(5, 16)).join(' ');
}

describe('one time', () => {
  it.each([
    ['in 2 minutes', '2027-02-03T14:02'],
    ['in about ten mins', '2027-02-03T14:10'],
    ['in 1h30', '2027-02-03T15:30'],
    ['in an hour and a half', '2027-02-03T15:30'],
    ['in 2 hours and 5 minutes', '2027-02-03T16:05'],
    ['in 90 seconds', '2027-02-03T14:01'],
    ['in a couple of days', '2027-02-05T14:00'],
    ['in 3 days at noon', '2027-02-06T12:00'],
    ['at 5', '2027-02-03T17:00'],
    ['at 1', '2027-02-04T13:00'],
    ['9am', '2027-02-04T09:00'],
    ['05:00', '2027-02-04T05:00'],
    ['quarter to six', '2027-02-03T17:45'],
    ['10 minutes before 3pm', '2027-02-03T14:50'],
    ['seven oh five p.m.', '2027-02-03T19:05'],
    ['tonight', '2027-02-03T20:00'],
    ['tonight at 1', '2027-02-04T01:00'],
    ['midnight', '2027-02-04T00:00'],
    ['Friday at midnight', '2027-02-06T00:00'],
    ['tomorrow', '2027-02-04T09:00'],
    ['Tomorrow at 4', '2027-02-04T16:00'],
    ['at 8 tomorrow evening', '2027-02-04T20:00'],
    ['Wednesday', '2027-02-10T09:00'],
    ['Wednesday at 6', '2027-02-03T18:00'],
    ['next Friday', '2027-02-12T09:00'],
    ['a week from Friday', '2027-02-12T09:00'],
    ['this weekend', '2027-02-06T09:00'],
    ['on the 30th', '2027-03-30T09:00'],
    ['the last Friday of next month', '2027-03-26T09:00'],
    ['May 5 10 pm', '2027-05-05T22:00'],
    ['5 May 10 30 pm', '2027-05-05T22:30'],
    ['March 3rd, 2028 at 7:15am', '2028-03-03T07:15'],
    ['January 2', '2028-01-02T09:00'],
    ['29 February', '2028-02-29T09:00'],
    ['25/03', '2027-03-25T09:00'],
    ['christmas eve at 6pm', '2027-12-24T18:00'],
    ['2027-02-04T05:30', '2027-02-04T05:30'],
    ['2027-02-04T13:00:00+13:00', '2027-02-04T00:00'],
    ['5pm EST', '2027-02-03T22:00'],
    ['tomorrow at 9 Oslo time', '2027-02-04T08:00'],
  ])('%s is %s', (words, time) => {
    expect(resolve(words)).toBe(time);
  });

  it.each([
    'later',
    'when I get home',
    'in a few minutes',
    'at 25:00',
    '30 February',
    'in March',
    'at 8am and 8pm',
    'tomorrow after the match',
    'the first Monday',
    'the first Monday of every month',
    'every day until Friday',
    'every day for a week',
    'every day at 8 for two weeks',
    'every day except Sunday',
    'in 99999999999999999999 days',
    'every 0 minutes',
    '',
  ])('asks about "%s"', (words) => {
    expect(resolve(words)).toMatch(/^I couldn't work out a time/);
  });

  it.each([
    ['today at 9am', 'Wednesday 3 February at 09:00 has already passed. When should it be?'],
    ['today', 'At what time today?'],
    ['Monday 5 February', '5 February 2027 is a Friday. Which day do you mean?'],
    ['in 500 years', 'That is over 100 years away. When should it be?'],
  ])('says what is wrong with "%s"', (words, question) => {
    expect(resolve(words)).toBe(question);
  });

  it('takes "tomorrow" from the calendar where the person is', () => {
    expect(resolve('tomorrow at 1pm', { timezone: 'Pacific/Auckland' })).toBe('2027-02-05T00:00');
  });

  it.each(['2027-02-03T14:00Z', '2027-07-01T00:00Z'])(
    'takes the first of a time that happens twice, from %s',
    (now) => {
      expect(resolve('02:30 on 2027-10-31', { timezone: 'Europe/Oslo', nowMs: Date.parse(now) })).toBe(
        '2027-10-31T00:30',
      );
    },
  );

  it('says that a skipped time does not exist', () => {
    expect(resolve('02:30 on 2027-03-14', { timezone: 'America/New_York' })).toMatch(
      /^02:30 does not exist on Sunday 14 March 2027 in America\/New_York/,
    );
  });

  it.each([
    ['en', 'Do you mean 4 March or 3 April?'],
    ['en-CA', 'Do you mean 4 March or 3 April?'],
    ['en-US', '2027-03-04T09:00'],
    ['en-GB', '2027-04-03T09:00'],
    ['de', '2027-04-03T09:00'],
  ])('reads 03/04 in %s as %s', (language, reading) => {
    expect(resolve('03/04', { language })).toBe(reading);
  });
});

describe('recurring times', () => {
  it.each([
    ['every 90 minutes', '02-03T15:30 02-03T17:00 02-03T18:30'],
    ['daily at 8am', '02-04T08:00 02-05T08:00 02-06T08:00'],
    ['every evening', '02-03T18:00 02-04T18:00 02-05T18:00'],
    ['weekdays at 16:30', '02-03T16:30 02-04T16:30 02-05T16:30 02-08T16:30'],
    ['every Mon, Wed and Fri at 7', '02-05T07:00 02-08T07:00 02-10T07:00'],
    ['every Mon-Thu at 9', '02-04T09:00 02-08T09:00 02-09T09:00'],
    ['on Sunday evenings', '02-07T18:00 02-14T18:00'],
    ['every other Monday', '02-08T09:00 02-22T09:00 03-08T09:00'],
    ['Sundays at midnight', '02-08T00:00 02-15T00:00'],
    ['every day at 6pm starting Friday', '02-05T18:00 02-06T18:00'],
    ['on the 31st of every month', '03-31T09:00 04-30T09:00 05-31T09:00'],
    ['every 15th', '02-15T09:00 03-15T09:00'],
    ['every 5th of March', '03-05T09:00 03-05T09:00'],
  ])('%s', (words, times) => {
    expect(occurrences(words, times.split(' ').length)).toBe(times);
  });

  it('comes once a day through both clock changes', () => {
    const oslo = (now: string) => ({ timezone: 'Europe/Oslo', nowMs: Date.parse(now) });
    expect(occurrences('every day at 02:30', 3, oslo('2027-10-29T12:00Z'))).toBe(
      '10-30T00:30 10-31T00:30 11-01T01:30',
    );
    expect(occurrences('every day at 02:30', 3, oslo('2027-03-26T12:00Z'))).toBe(
      '03-27T01:30 03-28T01:30 03-29T00:30',
    );
  });

  it('is echoed with its first time and its rule', () => {
    const when = resolveWhen('every other week on Tuesday and Thursday at 6pm', MOMENT);
    expect(when.kind === 'due' && describeDue(when, MOMENT)).toBe(
      'Thursday 4 February at 18:00, then every 2 weeks on Tuesday and Thursday',
    );
  });
});

it('gives a question or a time to come, whatever the words', () => {
  const vocabulary = `in at on every other next the of and to from before 0 1 5 12 31 999 999999 1.5 2nd 03/04 02:30 am pm
    minutes days weeks months years monday fridays weekdays march tomorrow tonight midnight half past starting utc ( * \0`;
  const phrase = fc.array(fc.constantFrom(...vocabulary.split(/\s+/)), { maxLength: 6 });
  const zone = fc.constantFrom('Pacific/Kiritimati', 'America/New_York', 'Australia/Lord_Howe');
  fc.assert(
    fc.property(phrase, zone, (words, timezone) => {
      const when = resolveWhen(words.join(' '), { ...MOMENT, timezone });
      if (when.kind === 'question') return;
      expect(Number.isInteger(when.at) && when.at > MOMENT.nowMs).toBe(true);
      if (when.recurrence) expect(nextOccurrence(when.recurrence, when.at)).toBeGreaterThan(when.at);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

it('counts any span in whole milliseconds, however it is spaced and capitalised', () => {
  const unit = fc.constantFrom<[string, number]>(['seconds', 1000], ['mins', 60_000], ['HOURS', 3_600_000]);
  const count = fc.integer({ min: 1, max: 9_999_999 }).map((number) => number / 10_000);
  fc.assert(
    fc.property(count, unit, fc.constantFrom(' ', '  ', '\u00a0', '\t'), (amount, [name, unitMs], space) => {
      const when = resolveWhen(['In', amount, name].join(space), MOMENT);
      const at = when.kind === 'due' ? when.at : NaN;
      expect(Number.isInteger(at)).toBe(true);
      expect(Math.abs(at - MOMENT.nowMs - amount * unitMs)).toBeLessThan(1.01);
    }),
    { seed: 1, numRuns: 300 },
  );
});
