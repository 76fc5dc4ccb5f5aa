import { Injectable } from '@nestjs/common';
import { Metrics } from '../runtime/metrics';
import { ResponseAgent } from '../skills/response-agent/response-agent';
import { ASK_SKILL_ID, type Summary } from '../skills/skill';
import type { Call, Conclusion, Deliberation } from './deliberation';

export const SORRY = "Sorry, something went wrong on my side and I couldn't finish that.";

/** What the answer should cover: not repeats, slips that the planner put right, or questions since answered. */
export function reportable({ calls: { all }, plan }: Deliberation): Call[] {
  return all.filter((call, index) => {
    const putRight = call.problem && all.some((later, at) => at > index && later.skillId === call.skillId);
    const answered = call.skillId === ASK_SKILL_ID && call.plan < plan.number;
    return call.result && !call.repeat && !putRight && !answered;
  });
}

export function summariesOf(calls: readonly Call[]): Summary[] {
  return calls.flatMap(({ skillId, result }) => (result ? { skillId, ...result } : []));
}

/** Words an answer from records, when no model will. */
@Injectable()
export class PlainAnswer {
  constructor(
    private readonly responseAgent: ResponseAgent,
    private readonly metrics: Metrics,
  ) {}

  /** The summaries that the person has not had yet, then any remarks. With nothing to go on, an apology. */
  give(turn: Deliberation, remarks: readonly string[] = []): Conclusion {
    const calls = untold(turn);
    const report = this.report(calls);
    const allTold = calls.length === 0 && reportable(turn).length > 0;
    if (!report && !allTold && (calls.length > 0 || remarks.length === 0)) {
      return this.apologise(turn, SORRY, 'there was no answer from the model, and no summary to give');
    }
    this.write(turn, 'plain_answer', [report, ...remarks]);
    return { state: 'completed' };
  }

  /** For a Response Agent that failed. With nothing new to tell, saying it again is better than silence. */
  standIn(turn: Deliberation): Conclusion {
    const again = untold(turn).length === 0 && this.report(reportable(turn));
    return this.give(turn, again ? [again] : []);
  }

  /** What did get done is still told. */
  apologise(turn: Deliberation, apology: string, cause: string): Conclusion {
    this.write(turn, 'apology', [this.report(untold(turn).filter(({ problem }) => !problem)), apology]);
    return { state: 'failed', cause };
  }

  private report(calls: readonly Call[]): string | null {
    const report = this.responseAgent.fallback(summariesOf(calls));
    // A refusal is in Authority's words, and gives away nothing of a hidden skill's.
    const refusals = summariesOf(calls.filter(({ refused }) => refused));
    return report ?? (refusals.map(({ summary }) => summary).join(' ') || null);
  }

  private write(
    { plan, reply }: Deliberation,
    to: 'plain_answer' | 'apology',
    parts: (string | null)[],
  ): void {
    if (plan.signal.aborted) return;
    this.metrics.fallbacks.inc({ to });
    reply.write(parts.filter(Boolean).join('\n\n'));
  }
}

function untold(turn: Deliberation): Call[] {
  const { said } = turn.brief();
  const alreadySaid = ({ plan, result }: Call): boolean =>
    plan < turn.plan.number && said.includes(result?.summary ?? '');
  return reportable(turn).filter((call) => !call.told && !alreadySaid(call));
}
