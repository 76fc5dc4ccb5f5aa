import { join } from 'node:path';
import { useCheck } from '../support/check';
import {
  DONE,
  HANG_UP,
  type ModelRequest,
  type Script,
  call,
  delta,
  finish,
  httpError,
  raw,
  say,
  stall,
} from '../support/scripted-model';

const rig = useCheck();

const tokensIn = ({ text, body }: ModelRequest) =>
  Math.ceil((text + JSON.stringify(body.tools ?? '')).length / 4);
const FORECAST = {
  index: 0,
  id: 'call_1',
  function: { name: 'weather_forecast', arguments: '{"location":"Oslo"}' },
};
const tooLong = (size: number) => httpError(400, `This model's maximum context length is ${size} tokens.`);

interface Server {
  readonly context?: number;
  /** What it does with a prompt that is too long. By default it refuses, and names its context. */
  readonly overflow?: Script | 'cut';
  readonly counts?: boolean;
  readonly cachedShare?: number;
}

/** A model that calls the weather tool, on a server that lists no models. */
function serve({
  context = 1_000_000,
  overflow = tooLong(context),
  counts = true,
  cachedShare,
}: Server = {}) {
  rig.model.onRequest((request) => {
    if (tokensIn(request) > context && overflow !== 'cut') return overflow;
    const prompt_tokens = Math.min(tokensIn(request), context);
    const cached_tokens = cachedShare === undefined ? undefined : Math.floor(cachedShare * prompt_tokens);
    const usage = { prompt_tokens, completion_tokens: 1, prompt_tokens_details: { cached_tokens } };
    const calling = request.isPlan && request.toolResults.length === 0;
    const reply = delta(calling ? { tool_calls: [FORECAST] } : { content: 'ready' });
    return raw(reply, finish(), ...(counts ? [{ choices: [], usage }] : []), DONE);
  });
}

it('passes a good server in four requests, and does not show the key', async () => {
  serve({ cachedShare: 0.9 });
  const { passed, out } = await rig.check({ OPENAI_API_KEY: 'sk-hunter2', SKILLS_DENY: 'weather.*' });
  expect(
    out
      .trimEnd()
      .split('\n')
      .map((line) => line.slice(0, 18).trim()),
  ).toEqual([
    'ok    model',
    'ok    tool calls',
    'ok    context',
    'ok    prompt cache',
    'ok    database',
    'off   broker',
    'off   MCP',
  ]);
  expect(passed).toBe(true);
  expect(out).not.toContain('hunter2');
  expect(rig.model.requests).toHaveLength(4);
  expect(rig.model.requests.reduce((total, request) => total + tokensIn(request), 0)).toBeLessThan(12_000);
});

it('does not fail a server for what it does not report', async () => {
  serve({ counts: false });
  const { passed, line } = await rig.check();
  for (const part of ['context', 'prompt cache']) expect(line(part)).toMatch(/^note: .*does not report/);
  expect(passed).toBe(true);
});

it('points out a prompt cache that is off', async () => {
  serve({ cachedShare: 0 });
  expect((await rig.check()).line('prompt cache')).toMatch(/^note: .*reused 0 of.*prefix caching/);
});

describe('the model line', () => {
  it('is off with no model', async () => {
    const { line } = await rig.check({ OPENAI_BASE_URL: undefined });
    for (const part of ['model', 'tool calls', 'context', 'prompt cache']) expect(line(part)).toMatch(/^off/);
  });

  it('names the setting for a wrong key, and tries no more', async () => {
    rig.model.onRequest(() => httpError(401, 'Incorrect API key: sk-hunter2'));
    const { passed, out, line } = await rig.check({ OPENAI_API_KEY: 'sk-hunter2' });
    expect(line('model')).toMatch(/^FAIL: .*OPENAI_API_KEY/);
    expect(line('context')).toMatch(/^skip/);
    expect([passed, out.includes('hunter2'), rig.model.requests.length]).toEqual([false, false, 1]);
  });

  it("tries the Response Agent's model too", async () => {
    rig.model.onRequest(({ body }) =>
      body.model === 'typo' ? httpError(404, 'model not found') : undefined,
    );
    expect((await rig.check({ RESPONSE_MODEL_NAME: 'typo' })).line('model')).toMatch(
      /^FAIL: typo .*RESPONSE_MODEL_NAME/,
    );
  });

  it('gives up on a call that takes longer than a turn may', async () => {
    rig.model.onRequest(() => stall('Let me'));
    expect((await rig.check({ TURN_TIMEOUT_MS: '200' })).line('model')).toMatch(/^FAIL: .*TURN_TIMEOUT_MS/);
  });
});

describe('the tool calls line', () => {
  it.each([
    ['has no tools', httpError(400, 'x does not support tools'), 'does not support tools'],
    ['calls nothing', say('Sunny\x1b[2J'), 'called no tool, and wrote "Sunny\\u001b[2J"'],
    ['gives bad arguments', call('weather_forecast', { city: 'Oslo' }), '"city" is not an argument'],
  ])('fails a model that %s', async (_name, plan, cause) => {
    rig.model.onPlan(plan);
    const { passed, line } = await rig.check();
    expect(line('tool calls')).toMatch(/^FAIL: .*MODEL_NAME/);
    expect([passed, line('tool calls')]).toEqual([false, expect.stringContaining(cause)]);
  });

  it('fails a server that takes no result', async () => {
    rig.model.onRequest(({ isPlan, toolResults }) => {
      if (toolResults.length > 0) return httpError(400, 'No.');
      return isPlan ? call('weather_forecast') : undefined;
    });
    expect((await rig.check()).line('tool calls')).toMatch(/^FAIL: .*did not take the result/);
  });
});

describe('the context line', () => {
  const unnamed = httpError(400, { error: { message: 'No.', code: 'context_length_exceeded' } });
  const set = (tokens: number) => ({ MODEL_CONTEXT_TOKENS: `${tokens}` });
  const cases: [string, Server, Record<string, string>, RegExp][] = [
    ['refuses', { context: 4096 }, {}, /^FAIL: .*is 4,096 tokens.*-c 16384.*forgets sooner/],
    ['refuses with no figure', { context: 4096, overflow: unnamed }, {}, /^FAIL: .*under 8,192/],
    [
      'cuts silently',
      { context: 4096, overflow: 'cut' },
      {},
      /^FAIL: .*is 4,096.*OLLAMA_CONTEXT_LENGTH=16384/,
    ],
    ['is as small as the setting says', { context: 4096 }, set(4096), /^FAIL: .*-c 16384/],
    ['has just enough', { context: 8192 }, {}, /^ok: .*at least 8,192/],
    ['has what the setting says', { context: 16_384 }, set(16_384), /^ok/],
    ['has less than the setting', { context: 32_768 }, set(131_072), /^FAIL: .*Set it to 32768/],
    ['cuts below the setting', { context: 16_384, overflow: 'cut' }, set(32_768), /^FAIL: .*Set it to 16384/],
    ['is held back by the setting', {}, set(2048), /^FAIL: MODEL_CONTEXT_TOKENS is 2048/],
    ['is too large to try', {}, set(900_000), /^note: .*at least 40,000/],
    [
      'cannot hold the instructions',
      { context: 8192 },
      { INSTRUCTIONS: 'Be kind. '.repeat(2500) },
      /^FAIL: .*too small for/,
    ],
  ];
  it.each(cases)('judges a server that %s', async (_name, server, env, verdict) => {
    serve(server);
    expect((await rig.check(env)).line('context')).toMatch(verdict);
  });

  it('tries again when the connection breaks', async () => {
    const failures = [tooLong(4096), raw(HANG_UP)];
    rig.model.onRequest((request) => (tokensIn(request) > 4096 ? failures.pop() : undefined));
    expect((await rig.check()).line('context')).toMatch(/^FAIL: .*is 4,096 tokens/);
  });

  it("counts MCP servers' tools, unless they are denied", async () => {
    const main = join(__dirname, '../../node_modules/@modelcontextprotocol/server-filesystem/dist/index.js');
    const files = { command: process.execPath, args: [main, rig.folder] };
    const MCP_CONFIG = rig.write(
      'mcp.json',
      JSON.stringify({ mcpServers: { a: files, b: files, c: files } }),
    );
    serve({ context: 8192 });
    expect((await rig.check({ MCP_CONFIG })).line('context')).toMatch(/^FAIL: .*too small for .* 53 tools/);
    expect((await rig.check({ MCP_CONFIG, SKILLS_DENY: 'b.*,c.*' })).line('context')).toMatch(
      /^ok: .* 25 tools/,
    );
  });
});
