import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { reminder } from '../authority/approval-words';
import { SkillPolicy } from '../authority/skill-policy';
import { Metrics } from '../runtime/metrics';
import { HAND_OVER_SKILL_ID, type SkillRequest } from '../skills/skill';
import { SkillsRegistry } from '../skills/skills-registry';
import { CallRunner } from './call-runner';
import type { Call, Deliberation } from './deliberation';
import { mayCorrect, replaces } from './local-planner/follow-up';
import type { LocalCall } from './local-planner/local-call';
import { caringWords, isAboutSelfHarm, localReply } from './local-reply';
import { type Message, readTurn } from './read-turn';

export interface LocalOutcome {
  /** The latest request made sense to it. */
  readonly understood: boolean;
  /** It held back because the model had already begun, so the request may be only partly done. */
  readonly leftToModel: boolean;
  /** For the person: writes that it did not make, since a later message may have been correcting them. */
  readonly remarks: readonly string[];
}

/** Runs the local planner, which reads one message at a time, over a whole turn. */
@Injectable()
export class FallbackPlanner {
  constructor(
    private readonly registry: SkillsRegistry,
    private readonly runner: CallRunner,
    private readonly policy: SkillPolicy,
    private readonly metrics: Metrics,
  ) {}

  async run(turn: Deliberation): Promise<LocalOutcome> {
    const { all } = turn.calls;
    const byModel = all.filter(({ wire, ahead }) => wire.source === undefined && !ahead);
    // It cannot pick up a plan that the model has begun.
    if (byModel.some(({ plan }) => plan === turn.plan.number))
      return { understood: false, leftToModel: true, remarks: [] };

    this.metrics.fallbacks.inc({ to: 'local_planner' });
    const messages = this.read(turn);
    const open = messages
      .flatMap(({ index, requests }, at) =>
        requests
          .map((request, place) => ({ request, index, source: `${index}.${place}` }))
          .filter(({ request }) => this.writes(request) || !isReplacedBy(messages[at + 1], request)),
      )
      .filter(({ source }) => !all.some(({ wire, result }) => wire.source === source && result));

    // The model may have made any of these writes already, with differently worded arguments.
    const modelWrote = byModel.some(mayHaveWritten);
    // A message that was not understood may be a correction too. Either makes an earlier write a guess.
    const corrected = messages.findLast(({ text, requests }) => requests.length === 0 || mayCorrect(text));
    const withheld = open.filter(
      ({ request, index }) => this.writes(request) && (modelWrote || index < (corrected?.index ?? 0)),
    );
    await this.runner.run(
      turn,
      open
        .filter((each) => !withheld.includes(each))
        .map(({ request, source }) => ({
          id: `call${randomUUID().slice(0, 5)}`,
          toolId: request.skillId,
          arguments: JSON.stringify(request.arguments),
          source,
        })),
    );
    const understood = (messages.at(-1)?.requests.length ?? 0) > 0;
    if (modelWrote && (withheld.length > 0 || !understood))
      return { understood: false, leftToModel: true, remarks: [] };
    const remarks = withheld.map(({ request }) =>
      turn.sentences().say('withheld', { action: this.registry.describe(request, turn.sentences()) }),
    );
    return { understood, leftToModel: false, remarks };
  }

  /** What to say when the latest message led to no call. */
  reply(turn: Deliberation, model: 'none' | 'down'): string {
    const { history, waiting } = turn.brief();
    const latest = history.findLast((entry) => entry.kind === 'message');
    const words = latest?.attachments
      ? turn.sentences().say('cannot_open')
      : localReply(turn, this.read(turn).at(-1), this.usable(turn), model);
    // After a mention of self-harm, any message may be about it, so care replaces the stock reply.
    return (
      caringWords(turn) ??
      [words, ...waiting.slice(0, 1).map(({ call }) => reminder(call, turn.sentences()))].join(' ')
    );
  }

  private usable(turn: Deliberation): string[] {
    return this.policy
      .offeredTo(turn.brief().speaker, turn)
      .flatMap(({ id, source }) => (source === 'built_in' ? id : []));
  }

  private read(turn: Deliberation): Message[] {
    if (isAboutSelfHarm(turn)) return [];
    const usable = this.usable(turn);
    // A question is not worth asking if its answer would be refused.
    const worthwhile = ({ awaits }: LocalCall): boolean =>
      awaits?.calls.every(({ skillId }) => usable.includes(skillId)) ?? true;
    // Memory and handover may be off, or a deployment's own skill may have a memory skill's id.
    const exists = ({ skillId }: LocalCall): boolean =>
      skillId === HAND_OVER_SKILL_ID
        ? usable.includes(skillId)
        : !skillId.startsWith('memory.') || this.registry.get(skillId)?.keepsMemories === true;
    return readTurn(turn.brief(), turn.profile)
      .map((message) => ({ ...message, requests: message.requests.filter(exists).filter(worthwhile) }))
      .filter(({ requests, inert, index }) => requests.length > 0 || !inert || index === 0);
  }

  private writes({ skillId }: SkillRequest): boolean {
    return this.registry.get(skillId)?.effect === 'write';
  }
}

function mayHaveWritten({ write, result }: Call): boolean {
  return write && result !== undefined && result.status !== 'failed';
}

function isReplacedBy(next: Message | undefined, { skillId, awaits }: LocalCall): boolean {
  if (!next) return false;
  // "set a timer", and at once "ten minutes": the question has had its answer.
  const wanted = awaits?.calls[0]?.skillId ?? (replaces(next.text) ? skillId : undefined);
  return next.requests.some((other) => other.skillId === wanted);
}
