import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { Profile } from '../agent/profile';
import { answerReaderOf } from '../authority/read-answer';
import { SkillPolicy } from '../authority/skill-policy';
import { holdsObject } from '../llm/json';
import { Metrics } from '../runtime/metrics';
import type { SkillRequest } from '../skills/skill';
import { SkillsRegistry } from '../skills/skills-registry';
import { CallRunner } from './call-runner';
import type { Brief, Call, Deliberation } from './deliberation';
import { followUp, mayCorrect, replaces } from './local-planner/follow-up';
import { planLocally } from './local-planner/plan-locally';

/** What the local planner can do, and a skill that it needs for each. */
const ABILITIES = [
  ['lists', /^reminders\./],
  ['reminders', /^reminders\.add_item$/],
  ['the weather', /^weather\.forecast$/],
  ['the time', /^clock\.now$/],
] as const;

export interface LocalOutcome {
  /** The latest request made sense to it. */
  readonly understood: boolean;
  /** It held back because the model had already begun, so the request may be only partly done. */
  readonly leftToModel: boolean;
  /** For the person: writes that it did not make, since a later message may have been correcting them. */
  readonly remarks: readonly string[];
}

interface Message {
  readonly text: string;
  /** Its place in the turn. */
  readonly index: number;
  readonly requests: readonly SkillRequest[];
}

/** Puts the local planner, which reads one message at a time, to work on a whole turn. */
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
    const messages = this.read(turn.brief(), turn.profile);
    const open = messages
      .flatMap(({ index, requests }, at) =>
        requests
          .map((request, place) => ({ request, index, source: `${index}.${place}` }))
          .filter(({ request }) => this.writes(request) || !isReplacedBy(messages[at + 1], request)),
      )
      .filter(({ source }) => !all.some(({ wire, result }) => wire.source === source && result));

    // It cannot tell which of these the model's write was for, in other words.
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
    const remarks = withheld.map(({ request }) => `I didn't ${this.registry.describe(request)}.`);
    return { understood, leftToModel: false, remarks };
  }

  /** What this speaker can have without a model, as the end of a sentence. */
  offer(turn: Deliberation): string {
    const skills = this.policy
      .offeredTo(turn.brief().speaker, turn)
      .filter(({ source }) => source === 'built_in');
    const names = ABILITIES.flatMap(([name, needs]) => (skills.some(({ id }) => needs.test(id)) ? name : []));
    if (names.length === 0) return "I can't help with that.";
    const list = new Intl.ListFormat('en-GB').format(names);
    return `I can only help with ${list}, ${names.length > 1 ? 'each ' : ''}asked for in one message.`;
  }

  private read(brief: Brief, profile: Profile): Message[] {
    const messages: Message[] = [];
    for (const [index, text] of brief.situation.request.entries()) {
      let requests = planLocally(text, { agentName: profile.settings.agent.name })
        // Memory may be off, or a deployment's own skill may have its id.
        .filter(({ skillId }) => !skillId.startsWith('memory.') || this.registry.get(skillId)?.keepsMemories);
      if (requests.length === 0 && !this.isAside(text, profile)) {
        const before = callBefore(brief, index);
        requests = followUp(
          messages.at(-1)?.requests.at(-1) ?? before?.request,
          text,
          before?.askedWhere ?? false,
        );
      } else if (requests.length === 0 && index > 0) continue;
      messages.push({ text, index, requests });
    }
    return messages;
  }

  private writes({ skillId }: SkillRequest): boolean {
    return this.registry.get(skillId)?.effect === 'write';
  }

  /** It asks for nothing, and corrects nothing. */
  private isAside(text: string, profile: Profile): boolean {
    const { control, tone } = profile.reader.read(text, 'en');
    return (
      control !== 'message' ||
      tone === 'thanks' ||
      tone === 'greeting' ||
      answerReaderOf(profile).read(text, 'en') === 'yes'
    );
  }
}

function mayHaveWritten({ write, result }: Call): boolean {
  return write && result !== undefined && result.status !== 'failed';
}

function isReplacedBy(next: Message | undefined, { skillId }: SkillRequest): boolean {
  return (
    next !== undefined && replaces(next.text) && next.requests.some((other) => other.skillId === skillId)
  );
}

/** The call that came just before the turn's message at `index`, with nothing but bubbles in between. */
function callBefore(
  { history, turnId }: Brief,
  index: number,
): { request: SkillRequest; askedWhere: boolean } | undefined {
  const entries = history.filter(({ kind }) => kind !== 'bubble');
  const message = entries.filter((entry) => entry.kind === 'message' && entry.turnId === turnId)[index];
  const before = message && entries[entries.indexOf(message) - 1];
  const last = before?.kind === 'calls' ? before.calls.at(-1) : undefined;
  if (!last || !holdsObject(last.wire.arguments)) return undefined;
  const request = {
    skillId: last.wire.toolId,
    arguments: JSON.parse(last.wire.arguments) as SkillRequest['arguments'],
  };
  return { request, askedWhere: last.result.details?.missing === 'location' };
}
