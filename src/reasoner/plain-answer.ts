import { Injectable } from '@nestjs/common';
import type { Sentences } from '../../config/sentences';
import { Metrics } from '../runtime/metrics';
import { ResponseAgent } from '../skills/response-agent/response-agent';
import { ASK_SKILL_ID, type Summary } from '../skills/skill';
import { SkillsRegistry } from '../skills/skills-registry';
import type { Brief, Call, Conclusion, Deliberation, Shortfall } from './deliberation';
import { replaces } from './local-planner/follow-up';
import { caringWords, isAboutSelfHarm } from './local-reply';

/** What the answer should cover: not reads that ran ahead, repeats, corrected invalid calls or answered questions. */
export function reportable({ calls: { all }, plan }: Deliberation): Call[] {
  return all.filter((call, index) => {
    const putRight = call.problem && all.some((later, at) => at > index && later.skillId === call.skillId);
    const answered = call.skillId === ASK_SKILL_ID && call.plan < plan.number;
    return call.result && !call.ahead && !call.repeat && !putRight && !answered;
  });
}

/** Words an answer from records, when no model will. */
@Injectable()
export class PlainAnswer {
  constructor(
    private readonly responseAgent: ResponseAgent,
    private readonly registry: SkillsRegistry,
    private readonly metrics: Metrics,
  ) {}

  /** The summaries that the person has not had yet, then any remarks. With nothing to go on, an apology. */
  give(turn: Deliberation, remarks: readonly string[] = []): Conclusion {
    const calls = untold(turn);
    const report = this.report(turn, calls);
    const allTold = calls.length === 0 && reportable(turn).length > 0;
    if (!report && !allTold && (calls.length > 0 || remarks.length === 0)) {
      return this.apologise(turn, turn.sentences().say('sorry'), 'no_answer');
    }
    this.write(turn, 'plain_answer', [report, ...remarks, isAboutSelfHarm(turn) ? caringWords(turn) : null]);
    return { state: 'completed' };
  }

  /** With nothing new to tell, it repeats the results, which is better than silence. */
  afterWriterFailed(turn: Deliberation): Conclusion {
    const again = untold(turn).length === 0 && this.report(turn, reportable(turn));
    return this.give(turn, again ? [again] : []);
  }

  /** What did get done is still told. Someone who has spoken of self-harm gets care in place of the apology. */
  apologise(turn: Deliberation, apology: string, cause: Shortfall): Conclusion {
    // Every steer ends a plan here, and the search for self-harm reads all of the turn's messages.
    if (turn.plan.signal.aborted) return { state: 'failed', cause };
    const valid = untold(turn).filter(({ problem }) => !problem);
    const report = this.report(turn, valid);
    this.write(turn, 'apology', [report, isAboutSelfHarm(turn) ? null : apology, caringWords(turn)]);
    return { state: 'failed', cause };
  }

  private report(turn: Deliberation, calls: readonly Call[]): string | null {
    const sentences = turn.sentences();
    const report = this.responseAgent.fallback(this.summariesOf(calls, sentences), sentences);
    // A refusal is in Authority's words, and gives away nothing of a hidden skill's.
    const refusals = calls.flatMap(({ refused, result }) => (refused && result ? result.summary : []));
    return report ?? (refusals.join(' ') || null);
  }

  /** An MCP tool's output is for a model to read. It can hold anything, so a person is told only how it went. */
  private summariesOf(calls: readonly Call[], sentences: Sentences): Summary[] {
    return calls.flatMap(({ skillId, result, refused, problem }) => {
      if (!result) return [];
      // A skill that has gone since it ran was a tool of a server that is down.
      const raw = !refused && !problem && (this.registry.get(skillId)?.source ?? 'mcp') === 'mcp';
      const step = skillId.slice(skillId.indexOf('.') + 1).replace(/[\W_]+/g, ' ');
      return {
        skillId,
        ...result,
        ...(raw && { summary: sentences.say(`step_${result.status}`, { step }) }),
      };
    });
  }

  private write(
    { plan, reply }: Deliberation,
    to: 'plain_answer' | 'apology',
    parts: (string | null | undefined)[],
  ): void {
    if (plan.signal.aborted) return;
    this.metrics.fallbacks.inc({ to });
    reply.write([...new Set(parts)].filter(Boolean).join('\n\n'));
  }
}

function untold(turn: Deliberation): Call[] {
  const brief = turn.brief();
  const calls = reportable(turn);
  const alreadySaid = ({ plan, result }: Call): boolean =>
    plan < turn.plan.number && brief.said.includes(result?.summary ?? '');
  const askedIn = messagesOfCalls(brief);
  // Oslo's weather, after "actually, make it Paris". A write is always told, since it has happened.
  const corrected = ({ id, write, skillId }: Call): boolean => {
    const next = (askedIn.get(id) ?? Infinity) + 1;
    const redone = calls.some((later) => later.skillId === skillId && (askedIn.get(later.id) ?? 0) >= next);
    return !write && redone && replaces(brief.situation.request[next] ?? '');
  };
  return calls.filter((call) => !call.told && !alreadySaid(call) && !corrected(call));
}

/** For each of the turn's calls, the place of the message that it was for. */
function messagesOfCalls({ history, turnId }: Brief): Map<string, number> {
  const places = new Map<string, number>();
  let latest = -1;
  for (const entry of history.filter((each) => each.turnId === turnId)) {
    if (entry.kind === 'message') latest++;
    for (const { id, wire } of entry.kind === 'calls' ? entry.calls : [])
      places.set(id, wire.source === undefined ? latest : parseInt(wire.source));
  }
  return places;
}
