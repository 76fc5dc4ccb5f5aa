import { randomUUID } from 'node:crypto';
import type { INestApplicationContext } from '@nestjs/common';
import { TurnSettings } from '../../../config/settings/turn';
import { fingerprint } from '../../authority/fingerprint';
import { Conversations } from '../../conversation/conversations';
import type { ClosedTurnState } from '../../conversation/log/log-events';
import { LogFeed } from '../../conversation/log/log-feed';
import { ChatModel, type Tokens } from '../../llm/chat-model';
import { addTokens } from '../../llm/tokens';
import { Clock } from '../../runtime/clock';
import { Metrics } from '../../runtime/metrics';
import { askSkill } from '../../skills/conversation-skills';
import { BuiltInSkills } from '../../skills/built-in/built-in-skills';
import type { Skill, SkillRequest, SkillResult } from '../../skills/skill';
import { SkillsRegistry } from '../../skills/skills-registry';
import type { Exchange, RecordingModel } from '../recording-model';
import { type ModelCall, fits, judge } from './judge';
import type { Scenario, ScenarioFile, ScenarioTurn } from './scenario';

const SPEAKER = 'Sam';
/** Added to `TURN_TIMEOUT_MS` for our own deadline. The turn's timer stops while it is paused, so it may never fire. */
const CLOSING_GRACE_MS = 5000;
const NOT_EXPECTED: SkillResult = { status: 'failed', summary: 'That is not available right now.' };
const FALLBACK_FAULTS: Partial<Record<string, string>> = {
  local_planner: 'The local planner stood in for the model.',
  plain_answer: "The reply was put together from the skills' summaries, not written by the model.",
  apology: "The reply is the server's own apology.",
};

export interface TurnFailure {
  readonly turn: ScenarioTurn;
  readonly faults: readonly string[];
  readonly exchanges: readonly Exchange[];
}

export interface ScenarioResult {
  readonly tokens: Tokens;
  /** The scenario ends at the first turn that fails. */
  readonly failure?: TurnFailure;
}

interface TurnEnd {
  readonly state: ClosedTurnState | 'open' | 'not_started';
  readonly reply: string;
}

/** Plays a file's scenarios in a sandbox, one at a time, each in a conversation of its own. */
export class Player {
  private readonly conversations: Conversations;
  private readonly registry: SkillsRegistry;
  private readonly model: RecordingModel;
  private readonly clock: Clock;
  /** The turn under way. */
  private playing: ScenarioTurn | undefined;

  constructor(
    private readonly sandbox: INestApplicationContext,
    private readonly file: ScenarioFile,
  ) {
    this.conversations = sandbox.get(Conversations);
    this.registry = sandbox.get(SkillsRegistry);
    this.model = sandbox.get(ChatModel);
    this.clock = sandbox.get(Clock);
    this.replaceSkills();
  }

  async play({ turns }: Scenario): Promise<ScenarioResult> {
    const id = randomUUID();
    const tokens: Tokens = {};
    try {
      for (const turn of turns) {
        this.playing = turn;
        const recording = this.model.record();
        const faults = await this.playTurn(id, turn, recording.exchanges);
        addTokens(tokens, recording.tokens);
        if (faults.length > 0) return { tokens, failure: { turn, faults, exchanges: recording.exchanges } };
      }
      return { tokens };
    } finally {
      await this.conversations.erase(id);
    }
  }

  /** Every skill returns a canned result, except `conversation.ask`, which only returns its question. */
  private replaceSkills(): void {
    const { registry, file } = this;
    const builtIn = this.sandbox.get(BuiltInSkills).all.filter(({ id }) => !file.without.includes(id));
    for (const { id } of registry.list()) registry.unregister(id);
    for (const skill of [...builtIn, ...file.skills]) {
      const run: Skill['run'] = (args) =>
        Promise.resolve(this.cannedResult({ skillId: skill.id, arguments: args }));
      registry.register({ ...skill, run }, 'built_in');
    }
    registry.register(askSkill, 'internal');
  }

  /** The result of the matching expectation that names the most arguments. */
  private cannedResult(request: SkillRequest): SkillResult {
    const { calls = [], mayCall = [] } = this.playing ?? {};
    const fitting = [...calls, ...mayCall].filter((expected) => fits(expected, request));
    return fitting.sort((a, b) => b.with.size - a.with.size)[0]?.result ?? NOT_EXPECTED;
  }

  private async playTurn(id: string, turn: ScenarioTurn, exchanges: readonly Exchange[]): Promise<string[]> {
    const { fallbacks } = this.sandbox.get(Metrics);
    fallbacks.reset();
    const { state, reply } = await this.sendAndAwaitEnd(id, turn);
    if (state === 'not_started') return ['The message started no turn, so it never reached the model.'];
    if (state === 'open') return ['The turn did not end within TURN_TIMEOUT_MS.'];

    const failures = exchanges.flatMap(({ result }) => (result.kind === 'failed' ? result.cause : []));
    const fallbackFaults = (await fallbacks.get()).values.map(
      ({ labels }) => FALLBACK_FAULTS[String(labels.to)] ?? 'The server stood in for the model.',
    );
    const faults = [...new Set(failures), ...fallbackFaults];
    if (faults.length > 0) return faults;
    if (state === 'cancelled') return ['The turn was cancelled.'];
    if (state === 'failed') return ['The turn failed. A slow model may need a higher TURN_TIMEOUT_MS.'];
    return judge(turn, this.callsIn(exchanges), reply);
  }

  private async sendAndAwaitEnd(id: string, turn: ScenarioTurn): Promise<TurnEnd> {
    const { conversations, clock } = this;
    const common = { type: 'message', speaker: SPEAKER, language: this.file.language, pace: 'none' } as const;
    const posts = Promise.all(turn.say.map((text) => conversations.post(id, { ...common, text })));
    const first = (await this.model.holdDuring(posts))
      .flatMap((result) => (result.kind === 'received' ? result.acknowledgement : []))
      .find(({ turn_id }) => turn_id !== null);
    if (!first) return { state: 'not_started', reply: '' };

    const deadline = clock.now() + this.sandbox.get(TurnSettings).timeoutMs + CLOSING_GRACE_MS;
    const { signal } = new AbortController();
    const bubbles: string[] = [];
    for (let { cursor } = first; clock.now() < deadline;) {
      const page = await this.sandbox
        .get(LogFeed)
        .next(id, cursor, Math.min(deadline - clock.now(), CLOSING_GRACE_MS), signal);
      cursor = page.cursor;
      for (const event of page.events) {
        if (event.type === 'bubble' && event.kind === 'reply') bubbles.push(event.text);
        if (event.type === 'approval' && event.state === 'pending')
          await conversations.answerApproval(id, event.approval_id, {
            approve: turn.approve,
            speaker: SPEAKER,
            admin: true,
          });
        if (event.type !== 'turn' || event.turn_id !== first.turn_id) continue;
        const { state } = event;
        if (state === 'completed' || state === 'cancelled' || state === 'failed')
          return { state, reply: bubbles.join('\n') };
      }
    }
    return { state: 'open', reply: '' };
  }

  private callsIn(exchanges: readonly Exchange[]): ModelCall[] {
    const calls = exchanges
      .flatMap(({ result }) => (result.kind === 'completed' ? result.calls : []))
      .map(({ toolId: skillId, arguments: json }): [string, ModelCall] => {
        const checked = this.registry.check(skillId, json);
        if (!checked.valid) return [skillId + json, { skillId, arguments: {}, problem: checked.problem }];
        const call = { skillId, arguments: checked.arguments };
        return [fingerprint(call), call];
      });
    return [...new Map(calls).values()];
  }
}
