import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Test } from '@nestjs/testing';
import { parseSettings } from '../../config/settings';
import { createLog } from '../runtime/log';
import { RuntimeModule } from '../runtime/runtime.module';
import { Profiles } from './profiles';
import { ProfilesModule } from './profiles.module';

const folder = mkdtempSync(join(tmpdir(), 'twospeed-profiles-'));
afterAll(() => rmSync(folder, { recursive: true }));

async function load(content: unknown, env: Record<string, string> = {}) {
  const PROFILES = join(folder, 'profiles.json');
  const asItIs = typeof content === 'string' || Buffer.isBuffer(content);
  writeFileSync(PROFILES, asItIs ? content : JSON.stringify(content));
  const runtime = { settings: parseSettings({ PROFILES, ...env }), log: createLog('silent') };
  const imports = [RuntimeModule.with(runtime), ProfilesModule];
  return (await Test.createTestingModule({ imports }).compile()).get(Profiles);
}

describe('a profile', () => {
  it("takes values as the environment or JSON writes them, and keeps the deployment's others", async () => {
    const profiles = await load(
      {
        text: {
          MIN_BURST_DELAY_MS: ' 500 ',
          RESPONSE_OVERLAP: 'OFF',
          VALUES: '- a\n- b',
          SKILLS_DENY: 'x, y',
        },
        json: {
          MIN_BURST_DELAY_MS: 500,
          RESPONSE_OVERLAP: false,
          VALUES: ['a', 'b'],
          SKILLS_DENY: ['x', 'y'],
        },
      },
      { AGENT_NAME: 'Mo' },
    );
    expect(profiles.names).toEqual(['text', 'json']);
    expect(profiles.get('text').settings).toEqual(profiles.get('json').settings);
    expect(profiles.get('json').settings).toMatchObject({
      agent: { name: 'Mo', values: ['a', 'b'] },
      reply: { minBurstDelayMs: 500 },
      turn: { responseOverlap: false },
      skills: { deny: ['x', 'y'] },
    });
    expect(profiles.base.settings.reply.minBurstDelayMs).toBe(1500);
  });

  it('puts a setting back to its default with an empty value', async () => {
    const env = { AGENT_NAME: 'Mo', INSTRUCTIONS: 'Sell.', VALUES: 'Be kind.' };
    const profiles = await load({ bare: { AGENT_NAME: '', INSTRUCTIONS: null, VALUES: [] } }, env);
    expect(profiles.get('bare').settings.agent).toEqual(parseSettings({}).agent);
  });

  it('is read from a file with comments, as Windows saves it', async () => {
    const text = '\ufeff{\r\n// ours\r\n"maître": {"PERSONA": "Très poli",},\r\n}';
    const profiles = await load(Buffer.from(text, 'utf16le'));
    expect(profiles.get('maître').settings.agent.persona).toBe('Très poli');
  });

  it.each([
    ['http://127.0.0.1:1/v1', 'http://127.0.0.1:1/other/v1', 'the-key'],
    ['http://127.0.0.1:1/v1', 'http://127.0.0.1:2/v1', undefined],
    ['https://127.0.0.1/v1', 'http://127.0.0.1/v1', undefined],
    ['http://127.0.0.1:1/v1', null, undefined],
    ['', 'http://127.0.0.1:1/v1', undefined],
  ])('of a deployment at "%s" that names %s has the key %s', async (OPENAI_BASE_URL, own, key) => {
    const profiles = await load(
      { p: { OPENAI_BASE_URL: own } },
      { OPENAI_BASE_URL, OPENAI_API_KEY: 'the-key' },
    );
    expect(profiles.get('p').settings.model.apiKey).toBe(key);
  });
});

describe('the start is refused', () => {
  it.each<[object, string]>([
    [{ PERSONNA: 'x' }, '"PERSONNA" is not a setting'],
    [{ persona: 'x' }, '"persona" is not a setting'],
    [{ PORT: 1 }, 'PORT is for the whole deployment'],
    [{ DATABASE_URL: 'sqlite:x' }, 'DATABASE_URL is for the whole deployment'],
    [{ MODEL_MAX_CONCURRENCY: 9 }, 'MODEL_MAX_CONCURRENCY is for the whole deployment'],
    [{ SKILLS_ALLOW: '*' }, 'SKILLS_ALLOW is for the whole deployment'],
    [{ SKILLS_READ_ONLY: '*' }, 'SKILLS_READ_ONLY is for the whole deployment'],
    [{ MIN_BURST_DELAY_MS: -1 }, 'MIN_BURST_DELAY_MS must be a whole number from 0 to 2147483647, not -1'],
    [{ MIN_BURST_DELAY_MS: 0.5 }, 'MIN_BURST_DELAY_MS must be a whole number'],
    [{ MODEL_TEMPERATURE: '0,5' }, 'MODEL_TEMPERATURE must be a number from 0 to 2, not "0,5"'],
    [{ PERSONA: ['a'] }, 'PERSONA must be text'],
    [{ PERSONA: { a: 1 } }, 'PERSONA must be text'],
    [{ SKILLS_DENY: [1] }, 'SKILLS_DENY must be a comma-separated list'],
    [{ OPENAI_BASE_URL: 'nowhere' }, 'OPENAI_BASE_URL must be an http'],
    [{ REFLEX_PACKS: join(folder, 'none.json') }, 'REFLEX_PACKS'],
    [[], 'it must be an object of settings'],
  ])('for %j, naming the profile and the entry', async (butler, problem) => {
    await expect(load({ fine: {}, butler })).rejects.toThrow(`profiles.json), profile "butler": ${problem}`);
  });

  it('with every problem at once, and no secret', async () => {
    const bad = { a: { OPENAI_API_KEY: 'hunter2', OPENAI_KEY: 'hunter2' }, 'b c': {} };
    const error = await load(bad, { PROFILE_SPLIT: 'a:50,z:50' }).catch((thrown: unknown) => thrown);
    expect(error).toMatchObject({
      problems: [
        expect.stringContaining('"a": OPENAI_API_KEY is for the whole deployment'),
        expect.stringContaining('"a": "OPENAI_KEY" is not a setting'),
        expect.stringContaining('"b c": its name must be'),
        'PROFILE_SPLIT names "z", which is not a profile in PROFILES',
      ],
    });
    expect(String(error)).not.toContain('hunter2');
  });

  it.each([
    ['', 'is empty'],
    ['{"a": {"PERSONA": "x"},\n"a": {}}', 'repeats a name at line 2'],
    ['{"a": {"SKILLS_DENY": "x",\n\n"SKILLS_DENY": "y"}}', 'repeats a name at line 3'],
    ['[]', 'must hold an object of profiles by name'],
    ['{"a": {\n"PERSONA": "x" "VALUES": "y"}}', 'is not valid JSON at line 2'],
    [Object.fromEntries(Array.from({ length: 101 }, (_, n) => [`p${n}`, {}])), 'has more than 100 profiles'],
  ])('for a bad file (%#)', async (content, problem) => {
    await expect(load(content)).rejects.toThrow(`profiles.json) ${problem}`);
  });

  it.each(['a', 'a:50', 'a:60,b:60', 'a:50,a:50', 'a:-50,b:150', 'a=50,b=50', 'a:0.5,b:0.5', ','])(
    'for the split %s',
    async (PROFILE_SPLIT) => {
      await expect(load({ a: {}, b: {} }, { PROFILE_SPLIT })).rejects.toThrow('PROFILE_SPLIT must be');
    },
  );
});

describe('a split', () => {
  it('shares out even consecutive ids by its percentages', async () => {
    const profiles = await load({ a: {}, b: {}, c: {} }, { PROFILE_SPLIT: 'a: 10%, b:0, c:90,' });
    const given = Array.from({ length: 5000 }, (_, n) => profiles.assign(`chat ${n}`));
    expect(new Set(given)).toEqual(new Set(['a', 'c']));
    expect(Math.abs(given.filter((name) => name === 'a').length - 500)).toBeLessThan(65);
  });
});
