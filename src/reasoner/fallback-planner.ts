import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { AgentSettings } from '../../config/settings/agent';
import { AnswerReader } from '../authority/read-answer';
import { MessageReader } from '../reflex/words/message-reader';
import type { SkillRequest } from '../skills/skill';
import { SkillsRegistry } from '../skills/skills-registry';
import type { Brief, Deliberation, PlannedCall } from './deliberation';
import { planLocally } from './local-planner/plan-locally';

const CORRECTION = /^\W*(?:no|nope|actually|sorry|oops|wait|i meant?)\b|\binstead\b/i;
const PLACE_NAME = /^(?:in |for )?(\p{L}[\p{L}.'-]*(?:,? \p{L}[\p{L}.'-]*){0,2})[.!]?$/iu;

export interface LocalPlan {
  readonly calls: readonly PlannedCall['wire'][];
  /** Writes that were asked for, but that a later message may have been correcting. */
  readonly withheld: readonly SkillRequest[];
  /** The latest request made sense to it. */
  readonly understood: boolean;
}

/** Puts the local planner, which reads one message at a time, to work on a whole turn. */
@Injectable()
export class FallbackPlanner {
  constructor(
    private readonly registry: SkillsRegistry,
    private readonly reader: MessageReader,
    private readonly answers: AnswerReader,
    private readonly agent: AgentSettings,
  ) {}

  plan(turn: Deliberation): LocalPlan {
    const brief = turn.brief();
    const messages = brief.situation.request
      .map((text, index) => ({ text, index, requests: planLocally(text, { agentName: this.agent.name }) }))
      .filter(({ text, index, requests }) => index === 0 || requests.length > 0 || !this.isAside(text));
    const last = messages.at(-1);
    if (last?.requests.length === 0 && !this.isAside(last.text))
      last.requests = forecastAskedAbout(brief, last.text);

    // A message that was not understood may be a correction too. Either makes an earlier write a guess.
    const corrected = messages.findLast(
      ({ text, requests }) => requests.length === 0 || CORRECTION.test(text),
    );
    const open = messages
      .flatMap(({ index, requests }) =>
        requests.map((request, place) => ({ request, index, source: `${index}.${place}` })),
      )
      .filter(({ source }) => !turn.calls.all.some(({ wire, result }) => wire.source === source && result));
    const withheld = open.filter(
      ({ request, index }) =>
        index < (corrected?.index ?? 0) && this.registry.get(request.skillId)?.effect === 'write',
    );
    return {
      calls: open
        .filter((each) => !withheld.includes(each))
        .map(({ request, source }) => ({
          id: `call${randomUUID().slice(0, 5)}`,
          toolId: request.skillId,
          arguments: JSON.stringify(request.arguments),
          source,
        })),
      withheld: withheld.map(({ request }) => request),
      understood: last !== undefined && last.requests.length > 0,
    };
  }

  /** It asks for nothing, and corrects nothing. */
  private isAside(text: string): boolean {
    const { control, tone } = this.reader.read(text, 'en');
    return (
      control !== 'message' ||
      tone === 'thanks' ||
      tone === 'greeting' ||
      this.answers.read(text, 'en') === 'yes'
    );
  }
}

/** "Paris", just after the forecast has asked which place. */
function forecastAskedAbout({ history }: Brief, text: string): SkillRequest[] {
  const before = history.filter(({ kind }) => kind !== 'bubble').at(-2);
  const { wire, result } = (before?.kind === 'calls' && before.calls.at(-1)) || {};
  const location = PLACE_NAME.exec(text.trim())?.[1];
  if (wire?.toolId !== 'weather.forecast' || result?.details?.missing !== 'location' || !location) return [];
  return [{ skillId: wire.toolId, arguments: { ...(JSON.parse(wire.arguments) as object), location } }];
}
