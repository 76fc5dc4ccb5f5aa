import { execFile } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { lineOf } from '../support/check';
import { describeWith, useRig } from './rig';
import { LlamaServer } from './servers/llama-server';
import { MODEL_NAME, type ModelServer } from './servers/model-server';
import { Ollama } from './servers/ollama';

const BUILT_COMMAND = join(__dirname, '../../dist/src/cli/main.js');

const rig = useRig();

/** Runs the built command in an empty folder, which must stay empty. */
async function check({ origin }: ModelServer, settings = {}, ...args: string[]) {
  const cwd = rig.folder();
  const env = { OPENAI_BASE_URL: `${origin}/v1`, MODEL_NAME, ...settings };
  const { code, out } = await new Promise<{ code: unknown; out: string }>((resolve) => {
    execFile(process.execPath, [BUILT_COMMAND, 'check', ...args], { cwd, env }, (error, stdout, stderr) =>
      resolve({ code: error ? error.code : 0, out: stdout + stderr }),
    );
  });
  expect(readdirSync(cwd)).toEqual([]);
  return { code, out, line: (part: string) => lineOf(out, part) };
}

describe.each([
  ['llama-server', (contextTokens?: number) => LlamaServer.start({ toy: 'call', contextTokens }), '-c 16384'],
  [
    'ollama',
    (contextTokens?: number) => Ollama.start({ toy: 'call', contextTokens }),
    'OLLAMA_CONTEXT_LENGTH=16384',
  ],
])('twospeed check on %s', (program, start, advice) => {
  describeWith(program)('the context line', () => {
    it('fails 4,096 tokens, and says what to change', async () => {
      const { code, line } = await check(await rig.own<ModelServer>(start()));
      expect(line('tool calls')).toMatch(/^ok/);
      expect(line('context')).toMatch(new RegExp(`^FAIL: .*4,096 tokens.*${advice}`));
      expect(code).toBe(1);
    });

    it('passes once that is done, unless MODEL_CONTEXT_TOKENS claims more', async () => {
      const server = await rig.own<ModelServer>(start(16_384));
      const { code, line } = await check(server);
      expect([code, line('context')]).toEqual([0, expect.stringMatching(/^ok: .*16,384 tokens/)]);
      const overstated = await check(server, { MODEL_CONTEXT_TOKENS: '32768' });
      expect([overstated.code, overstated.line('context')]).toEqual([
        1,
        expect.stringContaining('Set it to 16384'),
      ]);
    });
  });
});

describeWith('llama-server')('twospeed check on llama-server', () => {
  it('fails a chat template that has no tools', async () => {
    const { code, line } = await check(await rig.own(LlamaServer.start({ template: 'no-tools' })));
    expect([code, line('tool calls')]).toEqual([1, expect.stringMatching(/^FAIL: .*chat template/)]);
  });

  it('plays the scenarios from the build, and fails a model that only says "done."', async () => {
    const server = await rig.own(LlamaServer.start({ contextTokens: 16_384 }));
    const { code, out } = await check(server, {}, '--scenarios');
    expect(out).toContain('Failed: Adds an item to a list');
    expect(out).toMatch(/^2 of 25 passed in .* Tokens: [\d,]+ in \([\d,]+ cached\)/m);
    expect(code).toBe(1);
  });
});
