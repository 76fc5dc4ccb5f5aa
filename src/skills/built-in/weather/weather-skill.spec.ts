import { type RunningSkills, startBuiltInSkills } from '../../../../test/support/built-in-skills';
import type { Fault } from '../../../../test/support/open-meteo';
import { settle } from '../../../../test/support/virtual-clock';
import { CACHE_TTL_MS, CALL_TIMEOUT_MS, MAX_CACHED_ANSWERS } from './open-meteo';

const KEY = 'paid/key+1';

let app: RunningSkills;
beforeEach(async () => (app = await startBuiltInSkills({ WEATHER_API_KEY: KEY })));
afterEach(() => app.close());

const weather = (args = {}, context = {}) =>
  app.run('weather.forecast', { location: 'Oslo', ...args }, context);

async function until(condition: () => boolean) {
  while (!condition()) await settle();
}

async function restart(env: Record<string, string>) {
  await app.close();
  app = await startBuiltInSkills(env);
}

describe('a forecast', () => {
  it('has the place, the present, the day and the credit', async () => {
    expect(await weather()).toMatchObject({
      status: 'success',
      summary:
        'Weather for Oslo, Norway. Now: 4°C, overcast. Today: light rain, 2 to 7°C, 80% chance of precipitation.',
      details: { credit: expect.stringMatching(/Open-Meteo.*CC BY 4\.0/) },
    });
    expect(app.openMeteo.requests).toMatchObject([
      { query: { name: 'Oslo', count: '10', apikey: KEY } },
      { query: { timezone: 'auto', apikey: KEY } },
    ]);
  });

  it('is in Fahrenheit for en-US', async () => {
    expect((await weather({ when: 'tomorrow' }, { language: 'en-US' })).summary).toBe(
      'Weather for Oslo, Norway. Tomorrow: clear, 38 to 46°F, 0% chance of precipitation.',
    );
  });

  it.each([
    ['null_temperatures', 'Now: overcast. Today: light rain, 80% chance of precipitation.'],
    ['unknown_code', 'Now: 4°C. Today: 2 to 7°C, 80% chance of precipitation.'],
  ] as const)('says only what is known, given %s', async (fault, known) => {
    app.openMeteo.faults.forecast = fault;
    expect((await weather()).summary).toBe(`Weather for Oslo, Norway. ${known}`);
  });
});

describe('the place', () => {
  it.each([
    ['paris', 'Paris, Île-de-France, France'],
    ['Paris, Texas', 'Paris, Texas, United States'],
    ['paris tx', 'Paris, Texas, United States'],
    ['Paris, TX, USA', 'Paris, Texas, United States'],
    ['Santa Fe New Mexico', 'Santa Fe, New Mexico, United States'],
    ['Springfield, Vermont', 'Springfield, Vermont, United States'],
    ['springfield vt', 'Springfield, Vermont, United States'],
    ['Nullhaven', 'Nullhaven'],
  ])('%s is %s', async (location, place) => {
    expect((await weather({ location })).details).toMatchObject({ place });
  });

  it.each(['Atlantis', 'Paris, Peru', 'Oslo&count=0#', ','])('asks about %s', async (location) => {
    expect(await weather({ location })).toEqual({
      status: 'failed',
      summary: `I couldn't find a place called "${location}". Which town or city do you mean?`,
    });
  });

  it('is asked for, unless there is a default', async () => {
    expect(await app.run('weather.forecast')).toEqual({
      status: 'failed',
      summary: 'Which place do you want the weather for?',
      details: { missing: 'location' },
    });
    await restart({ DEFAULT_LOCATION: 'Oslo' });
    expect((await app.run('weather.forecast')).summary).toMatch(/^Weather for Oslo/);
  });
});

describe('the days', () => {
  async function dates(args: object) {
    const { details, summary } = await weather(args);
    const days = details?.days as { date: string }[] | undefined;
    return days ? `${days[0]!.date.slice(5)} +${days.length - 1}` : summary;
  }

  it.each([
    ['right now', '02-03 +0'],
    ['tonight', '02-03 +0'],
    ['tomorrow afternoon', '02-04 +0'],
    ['on Friday', '02-05 +0'],
    ['in 3 days', '02-06 +0'],
    ['2027-02-10', '02-10 +0'],
    ['this weekend', '02-06 +1'],
    ['next weekend', '02-13 +1'],
    ['this week', '02-03 +6'],
    ['next week', '02-08 +6'],
    ['the next five days', '02-03 +4'],
    ['in the next few days', '02-03 +2'],
    ['today and tomorrow', '02-03 +1'],
    ['from Monday to Wednesday', '02-08 +2'],
    ['until Friday', '02-03 +2'],
    ['next 30 days', '02-03 +15'],
    ['yesterday', 'I only have forecasts, not past weather.'],
    ['19 February', 'The forecast only covers the next 16 days.'],
    ['whenever', `I couldn't work out a day from "whenever". Which day do you mean?`],
  ])('%s: %s', async (when, expected) => {
    expect(await dates({ when })).toBe(expected);
  });

  it("are those of the place's own calendar", async () => {
    await app.clock.advance(2 * 3_600_000);
    expect(await dates({ location: 'Wellington', when: 'tomorrow' })).toBe('02-05 +0');
    expect(await dates({ location: 'Oslo', when: 'tomorrow' })).toBe('02-04 +0');
  });
});

describe('the service', () => {
  const FAILURES: [Fault, RegExp][] = [
    [400, /refused the request/],
    [429, /too many requests/],
    [503, /is down/],
    ['broken_json', /couldn't read/],
    ['wrong_shape', /couldn't read/],
    ['oversized', /couldn't read/],
    ['hang_up', /couldn't reach/],
  ];

  describe.each(['geocoding', 'forecast'] as const)('at its %s endpoint', (endpoint) => {
    it.each(FAILURES)('gives a sentence for %s, logs no key, and is tried again', async (fault, sentence) => {
      app.openMeteo.faults[endpoint] = fault;
      expect(await weather()).toEqual({ status: 'failed', summary: expect.stringMatching(sentence) });
      expect(app.logged.join()).toContain('A call to Open-Meteo failed');
      expect(app.logged.join()).not.toContain('paid');
      app.openMeteo.reset();
      expect((await weather()).status).toBe('success');
    });
  });

  it('may have no values at all', async () => {
    app.openMeteo.faults.forecast = 'null_values';
    expect(await weather()).toMatchObject({
      status: 'failed',
      summary: expect.stringContaining('has no forecast'),
    });
  });

  it.each(['headers', 'body'])('is given up on when it stalls in the %s', async (where) => {
    if (where === 'headers') app.openMeteo.hold();
    else app.openMeteo.faults.forecast = 'stalled_body';
    const result = weather();
    await until(() => app.openMeteo.requests.length === 2);
    await app.clock.advance(CALL_TIMEOUT_MS);
    expect(await result).toEqual({
      status: 'failed',
      summary: 'The weather service took too long to answer.',
    });
  });

  it('is hung up on at an abort, which throws', async () => {
    app.openMeteo.hold();
    const cancel = new AbortController();
    const result = weather({}, { signal: cancel.signal });
    await until(() => app.openMeteo.waiting === 1);
    cancel.abort(new Error('cancelled'));
    await expect(result).rejects.toThrow('cancelled');
    await until(() => app.openMeteo.waiting === 0);
  });

  it('is not asked the same thing again for a while', async () => {
    await weather();
    await weather({ when: 'tomorrow' });
    expect(app.openMeteo.requests).toHaveLength(2);
    await app.clock.advance(CACHE_TTL_MS);
    await weather();
    expect(app.openMeteo.requests).toHaveLength(4);
  });

  it('has its oldest answers forgotten when there are too many', async () => {
    await weather();
    for (let n = 0; n < MAX_CACHED_ANSWERS; n++) await weather({ location: `nowhere${n}` });
    app.openMeteo.reset();
    await weather();
    expect(app.openMeteo.requests).toHaveLength(2);
  });
});
