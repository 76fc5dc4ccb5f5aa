import type { INestApplicationContext } from '@nestjs/common';
import { type ModelSettings, OPENAI_URL } from '../../../config/settings/model';
import { TurnSettings } from '../../../config/settings/turn';
import type { Profile } from '../../agent/profile';
import type { ChatMessage, ChatRequest, ChatResult, ToolCall, Usage } from '../../llm/chat-model';
import { ModelClients } from '../../llm/model-clients';
import type { OpenAiChatModel } from '../../llm/openai-chat-model';
import { Clock, withDeadline } from '../../runtime/clock';
import { shorten } from '../../runtime/shorten';
import { SkillsRegistry } from '../../skills/skills-registry';
import { counted, figure, seconds } from '../printer';
import { type Finding, fail, note, ok, skip } from './finding';
import { plannerPrompt } from './planner-prompt';

const GREETING: ChatMessage = { role: 'user', text: 'Reply with one word: ready' };
const QUESTION: ChatMessage = { role: 'user', text: 'What is the weather forecast for Oslo?' };
const WEATHER_SKILL_ID = 'weather.forecast';
const RESULT = JSON.stringify({ status: 'success', summary: 'Weather for Oslo. Now: 4°C, light rain.' });
const MAX_QUOTED_CHARS = 100;
/** Servers cache in blocks, so the end of a prompt is read again. */
const MIN_CACHED_SHARE = 0.5;

interface Answer {
  readonly result: ChatResult;
  readonly usage: Usage;
}

/** Talks to the model through the server's own client. Each method is one line of the report, in this order. */
export class ModelProbe {
  private readonly client: OpenAiChatModel;
  private readonly settings: ModelSettings;
  private readonly clock: Clock;
  /** The usage of two planner calls. The second prompt begins with all of the first, so it can hit the cache. */
  private plans: readonly [Usage, Usage] | undefined;

  constructor(
    private readonly sandbox: INestApplicationContext,
    private readonly profile: Profile,
  ) {
    this.settings = profile.settings.model;
    this.client = sandbox.get(ModelClients).for(this.settings);
    this.clock = sandbox.get(Clock);
  }

  async answers(): Promise<Finding> {
    const { name, responseName = name, baseUrl = OPENAI_URL } = this.settings;
    // The planner's model is tried with a reflection, because an empty reply would pass as a plan.
    const purposes = new Map<string, ChatRequest['purpose']>([
      [name, 'reflection'],
      [responseName, 'answer'],
    ]);
    const { host } = new URL(baseUrl);
    const times: string[] = [];
    for (const [model, purpose] of purposes) {
      const start = this.clock.now();
      const { result } = await this.ask({ purpose, messages: [GREETING] });
      if (result.kind !== 'completed') return fail(`${model} at ${host}: ${whyIncomplete(result)}`);
      times.push(`${model} at ${host} answered in ${seconds(this.clock.now() - start)}.`);
    }
    return ok(times.join(' '));
  }

  /** Asks for a call, and hands back a made-up result. Nothing runs, so it may offer a skill that policy denies. */
  async toolCalls(): Promise<Finding> {
    const registry = this.sandbox.get(SkillsRegistry);
    const prompt = plannerPrompt(this.sandbox, this.profile);
    const tools = registry
      .list()
      .filter((skill) => skill.id === WEATHER_SKILL_ID || prompt.tools.includes(skill));
    const messages = [prompt.system, QUESTION];
    const first = await this.ask({ purpose: 'plan', messages, tools });
    if (first.result.kind !== 'completed') return fail(whyIncomplete(first.result));

    const { calls, text } = first.result;
    const followUp: ChatMessage[] =
      calls.length > 0
        ? [{ role: 'calls', calls: calls.map((call) => ({ ...call, result: RESULT })) }]
        : [
            { role: 'assistant', text: 'done' },
            { role: 'user', text: 'Thank you.' },
          ];
    const second = await this.ask({ purpose: 'plan', messages: [...messages, ...followUp], tools });
    if (second.result.kind === 'completed') this.plans = [first.usage, second.usage];

    const fault = faultIn(calls, text, registry);
    if (fault)
      return fail(`Asked for the weather, it ${fault}. Set MODEL_NAME to a model that is good with tools.`);
    if (second.result.kind !== 'completed')
      return fail(`It made a call, but did not take the result. ${whyIncomplete(second.result)}`);
    const leftOut = [...this.client.modelFor('plan').tools.leftOut];
    const worked = 'It made a valid call, and took the result.';
    if (leftOut.length === 0) return ok(worked);
    return note(
      `${worked} The server refuses the schema of ${leftOut.join(', ')}: mend it, or use SKILLS_DENY.`,
    );
  }

  /** A server with no cache is slower and costs more, but it works, so this never fails. */
  promptCache(): Finding {
    if (!this.plans) return skip('Not tried, because the planner did not answer twice.');
    const [{ input }, { cachedInput }] = this.plans;
    if (!input || cachedInput === undefined) return note('The server does not report what it reuses.');
    const reused = `The second plan reused ${figure(Math.min(cachedInput, input))} of the first one's ${counted(input, 'token')}.`;
    if (cachedInput >= MIN_CACHED_SHARE * input) return ok(reused);
    return note(
      `${reused} Turns are quicker and cheaper with the server's prompt cache (prefix caching) on.`,
    );
  }

  private async ask(request: ChatRequest): Promise<Answer> {
    let usage: Usage = {};
    const onUsage = (latest: Usage): void => void (usage = latest);
    const result = await withDeadline(this.clock, this.sandbox.get(TurnSettings).timeoutMs, (signal) =>
      this.client.complete({ ...request, onUsage }, signal),
    );
    return { result, usage };
  }
}

function whyIncomplete(result: Exclude<ChatResult, { kind: 'completed' }>): string {
  if (result.kind === 'failed') return result.cause;
  return 'One call took longer than a whole turn may. Choose a faster model, or raise TURN_TIMEOUT_MS.';
}

function faultIn(calls: readonly ToolCall[], text: string, registry: SkillsRegistry): string | undefined {
  if (calls.length === 0)
    return `called no tool, and wrote ${JSON.stringify(shorten(text, MAX_QUOTED_CHARS))}`;
  for (const { toolId, arguments: json } of calls) {
    const checked = registry.check(toolId, json);
    if (!checked.valid)
      return `made a call that cannot run (${shorten(`${toolId}: ${checked.problem}`, MAX_QUOTED_CHARS)})`;
  }
  return undefined;
}
