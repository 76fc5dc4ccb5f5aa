import type { INestApplicationContext } from '@nestjs/common';
import type { Profile } from '../../agent/profile';
import type { ChatMessage } from '../../llm/chat-model';
import { ContextBudget } from '../../llm/context-budget';
import { fitPrompt } from '../../llm/fit-prompt';
import { ModelClients } from '../../llm/model-clients';
import { ToolCatalogue } from '../../llm/tool-catalogue';
import { Clock } from '../../runtime/clock';
import { Log } from '../../runtime/log';
import { counted, figure } from '../printer';
import { type Finding, fail, note, ok } from './finding';
import { plannerPrompt } from './planner-prompt';
import { type ServerContext, reportedContext, tryContext } from './server-context';

const MIN_CONTEXT_TOKENS = 8192;
const ADVISED_CONTEXT_TOKENS = 16_384;
const MAX_CONTEXT_TOKENS = 2 ** 24;
/** Bounds what a trial costs on a paid API, and is above the common size of 32,768. */
const MAX_TRIAL_TOKENS = 40_000;
const STILL_WORKS = 'twospeed still works there, but forgets sooner and offers fewer tools.';

/** Ten exchanges of about 150 tokens each, and a new message. */
const MODEST_CONVERSATION: ChatMessage[] = [
  ...Array.from({ length: 10 }, (): ChatMessage[] => [
    { role: 'user', text: 'some words '.repeat(12), earlier: true },
    { role: 'assistant', text: 'some words '.repeat(45), earlier: true },
  ]).flat(),
  { role: 'user', text: 'some words '.repeat(12) },
];

/** Whether the planner's context holds its prompt, its tools and a modest conversation. */
export async function probeContext(sandbox: INestApplicationContext, profile: Profile): Promise<Finding> {
  const [settings, clock, log] = [profile.settings.model, sandbox.get(Clock), sandbox.get(Log)];
  const planner = sandbox.get(ModelClients).for(settings).modelFor('plan');
  const { system, tools } = plannerPrompt(sandbox, profile);
  const messages = [system, ...MODEST_CONVERSATION];
  const load = `the planner's prompt, ${counted(tools.length, 'tool')} and a conversation`;

  // The client's own fitting decides: a context is enough if it would leave out no tool and no message.
  const catalogue = new ToolCatalogue(log);
  const mostTools = catalogue.offer(tools, Infinity, () => []).length;
  const holds = (contextTokens: number | undefined): boolean => {
    const { promptTokens } = new ContextBudget(Object.assign({}, settings, { contextTokens }), clock, log);
    const fitted = fitPrompt(messages, tools, catalogue, promptTokens);
    const whole = fitted.messages.length === messages.length && fitted.tools.length === mostTools;
    return whole && (contextTokens ?? Infinity) >= MIN_CONTEXT_TOKENS;
  };
  let needed = MIN_CONTEXT_TOKENS;
  while (!holds(needed) && needed < MAX_CONTEXT_TOKENS) needed = 1024 * Math.ceil((1.125 * needed) / 1024);
  const advised = Math.max(2 ** Math.ceil(Math.log2(needed)), ADVISED_CONTEXT_TOKENS);
  const tooFew = (tokens: number): string =>
    tokens < MIN_CONTEXT_TOKENS && needed === MIN_CONTEXT_TOKENS
      ? `under the ${figure(needed)} that it should be`
      : `too small for ${load}`;

  const setting = settings.contextTokens;
  const server =
    (await reportedContext(planner, clock)) ??
    (await tryContext(Math.min(Math.max(setting ?? 0, needed), MAX_TRIAL_TOKENS), settings, clock));

  if (server.kind === 'exactly' || server.kind === 'under') {
    const most = server.kind === 'under' ? server.tokens - 1 : server.tokens;
    const overstated = setting !== undefined && setting > most;
    if (server.kind === 'under' ? most < needed : !holds(most)) {
      const also = overstated ? ` MODEL_CONTEXT_TOKENS is ${setting}, which is more than it has.` : '';
      const size = server.kind === 'under' ? ', the least that it should be' : `, which is ${tooFew(most)}`;
      return fail(`${describeServer(server)}${size}. ${howToEnlarge(server, advised)}${also} ${STILL_WORKS}`);
    }
    if (overstated) {
      const lower = server.kind === 'exactly' ? `Set it to ${most}` : 'Lower it';
      const raise = server.kind === 'exactly' && server.cuts ? 'OLLAMA_CONTEXT_LENGTH' : "the server's";
      return fail(
        `${describeServer(server)}, but MODEL_CONTEXT_TOKENS is ${setting}. ${lower}, or raise ${raise}.`,
      );
    }
  }

  // With no setting, the client uses its default size, or the size that it has inferred for the server.
  const used = setting ?? (server.kind === 'exactly' ? undefined : planner.context.serverTokens);
  if (!holds(used)) {
    const limit = setting
      ? `MODEL_CONTEXT_TOKENS is ${setting}, which is ${tooFew(setting)}`
      : `twospeed assumes less than it needs for ${load}`;
    return fail(
      `${limit}. Set MODEL_CONTEXT_TOKENS to the server's size, at least ${needed}. ${STILL_WORKS}`,
    );
  }
  if (server.kind === 'unknown')
    return note(
      `The server does not report its context. ${server.why} Make sure that it has ${figure(setting ?? needed)} tokens.`,
    );
  if (server.kind === 'at_least' && server.tokens < (setting ?? needed))
    return note(
      `${describeServer(server)}. A longer trial would cost more, so make sure that it has ${figure(setting ?? needed)}.`,
    );
  return ok(`${describeServer(server)}: enough for ${load}.`);
}

function describeServer(server: Exclude<ServerContext, { kind: 'unknown' }>): string {
  const tokens = counted(server.tokens, 'token');
  if (server.kind === 'exactly') return `The server's context is ${tokens}`;
  return `The server's context is ${server.kind === 'under' ? 'under' : 'at least'} ${tokens}`;
}

function howToEnlarge(server: ServerContext, tokens: number): string {
  return server.kind === 'exactly' && server.cuts
    ? `It cuts longer prompts silently: for Ollama, restart it with OLLAMA_CONTEXT_LENGTH=${tokens}.`
    : `Give it ${figure(tokens)}: for llama.cpp, that is -c ${tokens}.`;
}
