import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { npm } from '../command';
import type { Lab } from '../lab';
import { ANSWER, SAY } from '../phrases';
import type { Contestant } from './contestant';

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
  ask: (text: string) => { answer: string; toolRuns: number; firstWordsMs: number; wholeMs: number };
  begin: (text: string) => void;
  cancel: () => number;
  finish: () => void;
};

export function installPeers() {
  // npm writes this file last, so an install that was cut off is done again.
  if (!existsSync(join(FOLDER, 'node_modules/.package-lock.json')))
    npm('ci --ignore-scripts --no-audit', FOLDER);
}

export function peer(lab: Lab, file: string, modelUrl: string): Contestant {
  const { title, library } = PEERS[file]!;
  const manifest = readFileSync(join(FOLDER, 'node_modules', library, 'package.json'), 'utf8');
  const env = { ...NO_TELEMETRY, OPENAI_BASE_URL: modelUrl };
  const host = lab.start<HostApi>(title, [join(FOLDER, 'host.mjs'), file, modelUrl], { env });
  return {
    name: `${title} ${(JSON.parse(manifest) as { version: string }).version}`,
    async ask(kind) {
      const turn = await host.call('ask', SAY[kind]);
      if (turn.answer !== ANSWER || turn.toolRuns !== (kind === 'tool' ? 1 : 0))
        throw new Error(`A ${kind} turn went wrong in ${title}: ${JSON.stringify(turn)}`);
      return { reactionMs: turn.firstWordsMs, firstWordsMs: turn.firstWordsMs, wholeMs: turn.wholeMs };
    },
    async begin() {
      await host.call('begin', SAY.stall);
      return { cancel: () => host.call('cancel'), finish: () => host.call('finish') };
    },
  };
}
