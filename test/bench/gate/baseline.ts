import { ReflexSettings } from '../../../config/settings/reflex';
import type { ChatMessage, ChatResult, ToolCall } from '../../../src/llm/chat-model';
import { Changes } from '../../../src/runtime/changes';
import type { SkillArguments } from '../../../src/skills/skill';
import type { Acknowledgement, Answer, Design } from './design';
import type { TraceEvent } from './traces';
import type { World } from './world';

type Style = 'monolithic' | 'abort';

const MAX_QUEUED_MESSAGES = new ReflexSettings().queueDepth;

export function startBaseline(style: Style, world: World): Design {
  const loops = new Map<number, AgentLoop>();
  return {
    post({ number }, event) {
      if (!loops.has(number)) loops.set(number, new AgentLoop(style, world));
      return loops.get(number)!.post(event);
    },
    answers: ({ number }) => Promise.resolve(loops.get(number)?.answers ?? []),
    probes: null,
    close: () => Promise.resolve(),
  };
}

/**
 * One conversation on a single lane. It does the same work in the same order as the production reasoner, keeps
 * every finished result, and rejects stale and repeated events. The styles differ only in when an event is handled.
 */
class AgentLoop {
  readonly answers: Answer[] = [];
  private readonly history: ChatMessage[] = [];
  private readonly queue: { event: TraceEvent; acknowledge: () => void }[] = [];
  private readonly seen = new Set<string>();
  private readonly changes = new Changes();
  /** Aborted when the plan under way is given up. */
  private attempt = new AbortController();
  private mark = 0;
  private wanted = false;
  private paused = false;
  private running = false;
  private inStep = false;

  constructor(
    private readonly style: Style,
    private readonly world: World,
  ) {}

  post(event: TraceEvent): Promise<Acknowledgement> {
    if (this.style === 'abort' || !this.inStep)
      return Promise.resolve(this.handle(event, event.wishes ? 1 : 0));
    const messages = this.queue.filter((waiting) => waiting.event.wishes).length;
    if (event.wishes && messages >= MAX_QUEUED_MESSAGES)
      return Promise.resolve(acknowledgement('overflow', this.queue.length));
    const queued = this.queue.length + 1;
    return new Promise((resolve) => {
      this.queue.push({ event, acknowledge: () => resolve(this.handle(event, queued)) });
    });
  }

  private handle({ id, seq, meaning, text = '', wishes }: TraceEvent, queued: number) {
    if (this.seen.has(id)) return acknowledgement('repeat', queued);
    if (seq <= this.mark) return acknowledgement('stale', queued);
    this.seen.add(id);
    if (meaning !== 'backchannel') {
      this.mark = seq;
      this.paused = meaning === 'pause';
    }
    if (wishes) this.history.push({ role: 'user', text });
    if (wishes !== undefined || meaning === 'cancel') {
      this.wanted = meaning !== 'cancel';
      this.attempt.abort();
    }
    this.changes.notify();
    if (!this.running) void this.run();
    return acknowledgement('accepted', queued);
  }

  private async run() {
    this.running = true;
    while (this.wanted) {
      await this.changes.until(() => !this.paused);
      this.attempt = new AbortController();
      await this.round(this.attempt.signal);
    }
    this.running = false;
  }

  /** One plan with a draft beside it, then either its calls or the answer. */
  private async round(signal: AbortSignal) {
    const planning = this.ask('plan', signal);
    const unwanted = new AbortController();
    const drafting = this.ask('answer', AbortSignal.any([signal, unwanted.signal]));
    const calls = await this.step(async () => {
      const plan = await planning;
      const asked = plan.kind === 'completed' ? plan.calls : [];
      if (asked.length > 0) unwanted.abort();
      return asked;
    });
    for (const call of calls) if (!signal.aborted) await this.step(() => this.call(call, signal));
    if (calls.length > 0) return;

    const draft = await this.step(() => drafting);
    if (signal.aborted || draft.kind !== 'completed') return;
    this.answers.push({ at: this.world.clock.now(), text: draft.text });
    this.history.push({ role: 'assistant', text: draft.text });
    this.wanted = false;
  }

  /** Whatever waited for the step is handled before anything else is started or sent. */
  private async step<T>(work: () => Promise<T>) {
    this.inStep = true;
    const result = await work();
    this.inStep = false;
    for (const { acknowledge } of this.queue.splice(0)) acknowledge();
    await this.changes.until(() => !this.paused);
    return result;
  }

  private ask(purpose: 'plan' | 'answer', signal: AbortSignal): Promise<ChatResult> {
    return this.world.model.complete({ purpose, messages: this.history }, signal);
  }

  private async call(call: ToolCall, signal: AbortSignal) {
    const skill = this.world.skills.find(({ id }) => id === call.toolId)!;
    const context = {
      conversationId: '',
      speaker: '',
      callId: '',
      timezone: 'UTC',
      language: 'en',
      signal,
      progress: () => undefined,
    };
    const result = await skill.run(JSON.parse(call.arguments) as SkillArguments, context).then(
      ({ summary }) => summary,
      () => 'Aborted before it gave a result.',
    );
    this.history.push({ role: 'calls', calls: [{ ...call, result }] });
  }
}

function acknowledgement(outcome: Acknowledgement['outcome'], queued: number): Acknowledgement {
  return { outcome, queued, receipt: { outcome, queued } };
}
