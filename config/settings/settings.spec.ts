import { declarationsOf } from '../setting';
import { Settings, type StartError, parseSettings, sectionsOf } from '.';

function problemsOf(env: Record<string, string>) {
  try {
    parseSettings(env);
    return [];
  } catch (error) {
    return (error as StartError).problems;
  }
}

it('lists every bad value with what is allowed, and echoes no secret', () => {
  const env = {
    PORT: '80a',
    RESPONSE_OVERLAP: 'maybe',
    DEFAULT_TIMEZONE: 'Mars/Olympus',
    OPENAI_API_KEY: 'sk bad key',
  };
  expect(problemsOf(env)).toEqual([
    'PORT must be a whole number from 0 to 65535, not "80a"',
    'OPENAI_API_KEY must be printable ASCII with no spaces',
    'DEFAULT_TIMEZONE must be an IANA time zone, such as Europe/Oslo, not "Mars/Olympus"',
    'RESPONSE_OVERLAP must be true or false (also 1/0, yes/no, on/off), not "maybe"',
  ]);
});

it.each([
  ['PORT', '65536'],
  ['MAX_PLAN_STEPS', '0'],
  ['TURN_TIMEOUT_MS', '1.5'],
  ['TURN_TIMEOUT_MS', '9999999999'],
  ['OPENAI_BASE_URL', 'localhost:11434'],
  ['API_KEYS', ','],
  ['DATABASE_URL', 'mysql://db'],
])('refuses %s=%s', (name, value) => {
  expect(problemsOf({ [name]: value })).toEqual([expect.stringMatching(`^${name} must be`)]);
});

it('takes an empty value as unset', () => {
  expect(parseSettings({ PORT: '', API_KEYS: '  ', VALUES: '' })).toEqual(new Settings());
});

it('reads booleans, choices and lists as people write them', () => {
  const { turn, reflex, skills, agent } = parseSettings({
    RESPONSE_OVERLAP: 'OFF',
    REFLEX_REACTIONS: 'Neutral',
    OWNERS: ' Ana , Bo Li,',
    VALUES: '- no smoking\r\n\r\n• quiet after 10\\n1. be kind',
  });
  expect([turn.responseOverlap, reflex.reactions, skills.owners, agent.values]).toEqual([
    false,
    'neutral',
    ['Ana', 'Bo Li'],
    ['no smoking', 'quiet after 10', 'be kind'],
  ]);
});

it('gives each variable one meaning', () => {
  const names = sectionsOf(new Settings()).flatMap(([, section]) =>
    declarationsOf(section).flatMap((d) => d.names),
  );
  expect(names).toEqual([...new Set(names)]);
});
