import { Inject, Injectable, Optional } from '@nestjs/common';
import { Authority } from '../../authority/authority';
import type { Capability } from '../../authority/capability';
import { deliberate } from '../../authority/deliberate';
import { Reasoner } from '../../reasoner/reasoner';
import type { Handoff } from '../../reflex';
import { sleep, within } from '../../runtime/clock';
import { logAs } from '../../runtime/log';
import { Metrics } from '../../runtime/metrics';
import { traced } from '../../runtime/tracing';
import { SkillsRegistry } from '../../skills/skills-registry';
import type { ClosedTurnState, FailureCause } from '../log/log-events';
import { isOneTurn } from '../one-turn';
import type { SavedTurn } from '../state/conversation-state';
import { briefOf, waitingReviews } from './brief';
import { capabilityOf, modelCallsOf } from './capability-of';
import { FactSource } from './fact-source';
import { type Ending, closedStateOf, failureIn, isCancel, outcomeOf, stopNotice } from './reports';
import { Turn } from './turn';
import type { TurnContext } from './turn-context';
import { TurnMemories } from './turn-memories';
import { turnSpan } from './turn-span';

const MAX_WAIT_FOR_SEND_MS = 1000;

type OnEnd = (cause?: FailureCause) => void;

/** Runs a turn on the deliberative lane: plan after plan, until one gets to the end of its answer or it is stopped. */
@Injectable()
export class TurnRunner {
  constructor(
    private readonly metrics: Metrics,
    private readonly skills: SkillsRegistry,
    private readonly authority: Authority,
    private readonly reasoner: Reasoner,
    private readonly memories: TurnMemories,
    @Optional() @Inject(FactSource) private readonly facts?: FactSource | null,
  ) {}

  create(context: TurnContext, handoff: Handoff, saved: SavedTurn | null): Turn {
    return new Turn(context, handoff, saved, this.metrics, this.skills);
  }

  start(turn: Turn, reloaded: boolean, onEnd: OnEnd): void {
    const capability = capabilityOf(turn);
    if (reloaded) this.recover(turn, capability);
    turn.refresh();
    deliberate(capability, () => traced(turnSpan(turn), () => this.run(turn, onEnd))).catch(
      (error: unknown) => turn.context.ownership.faulted(error),
    );
  }

  /** After a restart. An approval or a finished answer carries on; all else is planned anew. */
  private recover(turn: Turn, capability: Capability): void {
    const { tookOver } = turn.context.ownership;
    if (!turn.recovery.begin(turn.id, turn.state === 'working', tookOver)) turn.stop('too_many_recoveries');
    for (const call of turn.calls.running) {
      turn.calls.lose(call);
      this.authority.recordOutcome(capability, call, 'unknown');
    }
    if (turn.approvals.current || turn.reply?.saved.ending) return;
    turn.endPlan();
    turn.calls.closeRound();
  }

  private async run(turn: Turn, onEnd: OnEnd): Promise<void> {
    const { context } = turn;
    const { controller } = context.lane;
    while (!turn.stopCause) {
      // Lets the reflex answer go out first, and messages sent together be planned together.
      // Twice, because amqplib writes from an immediate of its own. This is for speed only: with one, a reflex
      // answer over the broker waits for the prompts to be built, and takes twice as long.
      await context.journal.drained();
      await sleep(context.clock, 0);
      await sleep(context.clock, 0);
      await this.waitForSendInFlight(turn);
      // All that a turn does while it is aside is to wait for its review.
      const mayThink = (): boolean =>
        !turn.aside || turn.approvals.current !== null || turn.stopCause !== null;
      while (!mayThink()) await turn.changes.until(mayThink);
      const think = (): Promise<void> => (turn.stopCause ? Promise.resolve() : this.think(turn));
      await logAs({ conversation: context.id, turn: turn.id }, think).catch((error: unknown) => {
        context.log.error({ turn: turn.id, err: error }, 'A turn hit a fault');
        turn.stop('fault');
      });
      const over = (): boolean => turn.plan.signal.aborted || (turn.reply?.done === true && !controller.held);
      while (!over()) await turn.changes.until(over);
      const { ending, cause = 'no_answer' } = turn.reply?.saved ?? {};
      if (!ending) continue;
      this.close(turn, ending, { cause: ending === 'failed' ? cause : undefined }, onEnd);
      return;
    }
    if (turn.stopCause === 'closed') return;
    turn.calls.closeRound();
    turn.takeHandoff();
    const cause = turn.stopCause;
    if (isCancel(cause)) context.history.markCancelled(turn.id);
    const notice = stopNotice(cause, turn.calls.all, turn.calls.words);
    if (notice) context.output.say('notice', notice.text, turn.id, { report: notice.report });
    if (failureIn(cause)) this.offerHelp(turn);
    const ending = { cause: failureIn(cause), outcome: outcomeOf(turn.calls.all) };
    this.close(turn, closedStateOf(cause), ending, onEnd);
  }

  /** An apology must not be the last word to someone who has spoken of self-harm. */
  private offerHelp({ context, handoff, calls, id }: Turn): void {
    const { language } = context.locale(handoff.speaker);
    if (handoff.messages.some(({ text }) => context.profile.reader.isAboutSelfHarm(text, language)))
      context.output.say('notice', calls.words.sentences.say('self_harm'), id);
  }

  /** A reply that is being sent is about to be shown, and the next plan should know of it. */
  private waitForSendInFlight(turn: Turn): Promise<unknown> | undefined {
    const { clock, output } = turn.context;
    const over = (): boolean => output.outbox?.sending?.kind !== 'reply' || turn.stopCause !== null;
    return over() ? undefined : within(clock, MAX_WAIT_FOR_SEND_MS, turn.changes.until(over));
  }

  /** Runs the reasoner. An answer that is already written is kept. */
  private async think(turn: Turn): Promise<void> {
    if (turn.reply?.saved.ending) return;
    const reply = turn.beginPlan();
    const { context, plan, calls } = turn;
    turn.refresh();
    const facts = this.facts
      ? await this.facts.factsFor({
          conversationId: context.id,
          speaker: turn.handoff.speaker,
          group: context.state.group ?? false,
          signal: plan.signal,
        })
      : undefined;
    const memories = await this.memories.read(turn);
    const conclusion = await this.reasoner.reason({
      profile: context.profile,
      oneTurn: isOneTurn(context.id),
      plan,
      reply,
      calls,
      ...modelCallsOf(turn),
      brief: () => briefOf(turn, facts, memories()),
      waiting: () => waitingReviews(turn),
      sentences: () => context.sentences(turn.handoff.speaker),
      withdraw: (turnId) => turn.withdraw(turnId),
    });
    if (plan.signal.aborted) return;
    if (conclusion.state === 'failed') reply.saved.cause = conclusion.cause;
    reply.end(conclusion.state);
    turn.refresh();
    // An answer that has to wait is stored, so that a restart sends it rather than writing another.
    if (!reply.done) void context.journal.committed();
  }

  private close(turn: Turn, state: ClosedTurnState, ending: Ending, onEnd: OnEnd): void {
    const { output, log } = turn.context;
    const { cause } = ending;
    turn.endPlan();
    turn.workingTime.setRunning(false);
    output.attachCancelReport(turn.id, () => stopNotice('cancel', turn.calls.all, turn.calls.words)?.text);
    if (cause) log.warn({ turn: turn.id, cause }, 'A turn failed');
    turn.closed = { state, cause };
    try {
      turn.logState(state, { ...ending, usage: turn.usage });
      onEnd(cause);
    } catch (error) {
      // Fault before the commit runs. It would store the closing event beside a turn that is still open.
      turn.context.ownership.faulted(error);
    }
  }
}
