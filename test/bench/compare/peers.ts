import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { npm } from '../command';
import type { Lab } from '../lab';
import { SAY } from '../phrases';
import type { Contestant, Played } from './contestant';
import type { Encode } from './cost';

const FOLDER = join(__dirname, '../peers');

/** By the name of its file in that folder. */
export const PEERS: Record<string, { title: string; library: string }> = {
  'ai-sdk': { title: 'Vercel AI SDK', library: 'ai' },
  'openai-agents': { title: 'OpenAI Agents', library: '@openai/agents' },
  langgraph: { title: 'LangGraph', library: '@langchain/langgraph' },
  livekit: { title: 'LiveKit Agents', library: '@livekit/agents' },
};

const NO_TELEMETRY = {
  OPENAI_AGENTS_DISABLE_TRACING: '1',
  LANGSMITH_TRACING: 'false',
  OTEL_SDK_DISABLED: 'true',
};

type HostApi = {
  play: (
    turns: { say: string; result?: string; toolMs?: number }[],
  ) => (Omit<Played, 'reactionMs'> & { answer: string; toolRuns: number })[];
  begin: (text: string) => void;
  cancel: () => number;
  finish: () => void;
};

interface Tokenizer {
  readonly encode: Encode;
  readonly decode: (tokens: number[]) => string;
}

/** What the peers get from twospeed, so that they work with the same tools. */
export interface Job {
  readonly modelUrl: string;
  readonly tools: readonly object[];
  /** By the turn's answer. */
  readonly results: ReadonlyMap<string, string | undefined>;
}

export function installPeers() {
  // npm writes its lock file last, so an install that was cut off is done again.
  if (['.package-lock.json', 'gpt-tokenizer'].some((name) => !existsSync(join(FOLDER, 'node_modules', name))))
    npm('ci --ignore-scripts --no-audit', FOLDER);
}

/** OpenAI's, which is installed with the peers. */
export function loadTokenizer() {
  return createRequire(join(FOLDER, 'package.json'))('gpt-tokenizer/encoding/o200k_base') as Tokenizer;
}

export function peer(lab: Lab, file: string, { modelUrl, tools, results }: Job): Contestant {
  const { title, library } = PEERS[file]!;
  const manifest = readFileSync(join(FOLDER, 'node_modules', library, 'package.json'), 'utf8');
  const env = { ...NO_TELEMETRY, OPENAI_BASE_URL: modelUrl };
  const args = [join(FOLDER, 'host.mjs'), file, modelUrl, JSON.stringify(tools)];
  const host = lab.start<HostApi>(title, args, { env });
  return {
    name: `${title} ${(JSON.parse(manifest) as { version: string }).version}`,
    async play(turns) {
      const script = turns.map(({ say, toolMs, answer }) => ({ say, toolMs, result: results.get(answer) }));
      return (await host.call('play', script)).map((played, index) => {
        const { say, call, answer } = turns[index]!;
        if (played.answer !== answer || played.toolRuns !== (call ? 1 : 0))
          throw new Error(`"${say}" went wrong in ${title}: ${JSON.stringify(played)}`);
        return { ...played, reactionMs: played.firstWordsMs };
      });
    },
    async begin() {
      await host.call('begin', SAY.stall);
      return { cancel: () => host.call('cancel'), finish: () => host.call('finish') };
    },
  };
}
