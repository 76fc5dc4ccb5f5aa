import { randomUUID } from 'node:crypto';
import type { Plan } from '../../authority/capability';
import { fingerprint, sha256 } from '../../authority/fingerprint';
import type { Execution } from '../../authority/supervise';
import type { Call, CallLedger, PlannedCall } from '../../reasoner/deliberation';
import type { SkillResult } from '../../skills/skill';
import type { SkillsRegistry } from '../../skills/skills-registry';
import type { SavedCalls } from '../state/conversation-state';
import { noteSeen } from '../state/skills-seen';
import {
  type CallWords,
  type StopCause,
  callNotice,
  changesTheWorld,
  doneNotice,
  isUntoldRefusal,
} from './reports';
import type { TurnContext } from './turn-context';

const MAX_WRITES_IN_DOUBT = 256;
/** Longer reasoning goes back to the model only during its own turn, or it would push the talk out of the history. */
const MAX_KEPT_REASONING_CHARS = 2000;
const PREVENTED: SkillResult = {
  status: 'failed',
  summary: 'Not run: the person interrupted before it started.',
};

interface CallingTurn {
  readonly id: string;
  readonly handoff: { readonly speaker: string };
  /** Once it is set, the turn's closing report will cover what is unknown. */
  readonly stopCause: StopCause | null;
  startWork(kind: 'skill', callId: string): () => void;
  /** Carries out a call that acts on the conversation itself. */
  succeeded(call: Call): void;
}

/** Keeps a turn's calls, and puts each one's ending in the log and in the history. */
export class TurnCalls implements CallLedger {
  private readonly endWork = new Map<Call, () => void>();

  constructor(
    private readonly context: TurnContext,
    private readonly skills: SkillsRegistry,
    private readonly turn: CallingTurn,
    readonly saved: SavedCalls,
  ) {}

  get all(): readonly Call[] {
    return this.saved.all;
  }

  get running(): Call[] {
    return this.all.filter(({ state }) => state === 'started');
  }

  get words(): CallWords {
    const sentences = this.context.sentences(this.turn.handoff.speaker);
    return { sentences, describe: (call) => this.skills.describe(call, sentences) };
  }

  openRound(plan: Plan, calls: readonly PlannedCall[]): void {
    for (const call of calls) {
      const id = `${this.turn.id.replace('t', 'c')}_${this.all.length + 1}`;
      this.saved.all.push({
        ...call,
        id,
        conversationId: this.context.id,
        plan: plan.number,
        state: 'planned',
        ...(this.context.state.firstToken && { discreet: true }),
      });
    }
  }

  markStarted(call: Call, started: boolean): void {
    call.state = started ? 'started' : 'planned';
    if (started && call.write) call.key = this.retryKey(call) ?? randomUUID();
    this.endWork.get(call)?.();
    if (started) this.endWork.set(call, this.turn.startWork('skill', call.id));
    else this.endWork.delete(call);
  }

  finish(call: Call, { result, late }: Execution): void {
    const ran = call.state === 'started';
    this.markStarted(call, false);
    call.state = 'finished';
    call.result = result;
    if (call.repeat || call.adopted) return;
    this.record(call, result, ran);
    if (ran && result.status === 'success') this.turn.succeeded(call);
    if (result.status === 'unknown' && call.write && !this.turn.stopCause) this.tellUnknown(call);
    if (late) this.context.keepLoadedUntil(late.then((final) => final && this.settleLate(call, final)));
  }

  /** For a call that was running when the server went down. */
  lose(call: Call): void {
    const summary = this.words.sentences.say('skill_restart_unknown', { skill: call.skillId });
    this.finish(call, { result: { status: 'unknown', summary } });
    if (!call.told && !call.ahead && !this.turn.stopCause) this.tellUnknown(call);
  }

  /** Tells of the writes of plans before that one, which no answer has covered. */
  tellWritesBefore(plan: number): void {
    const said = this.context.history.saidIn(this.turn.id);
    const untold = this.all
      .filter(changesTheWorld)
      .filter(
        ({ result, repeat, told, plan: number }) =>
          number < plan && result?.status === 'success' && !repeat && !told && !said.includes(result.summary),
      );
    const notice = doneNotice(untold, this.words);
    if (notice) this.context.output.say('notice', notice, this.turn.id, { report: true });
    for (const call of untold) call.told = true;
  }

  tellRefusals(): void {
    for (const call of this.all.filter(isUntoldRefusal)) {
      call.told = true;
      if (call.result) this.context.output.say('notice', call.result.summary, this.turn.id, { report: true });
    }
  }

  closeRound(): void {
    const round = this.all.slice(this.saved.closed);
    if (round.length === 0) return;
    this.saved.closed = this.all.length;
    for (const call of round) if (call.state === 'planned') call.state = 'prevented';
    // A read that ran ahead enters the history as the call that adopts it, or not at all.
    if (round.every(({ ahead }) => ahead)) return;
    const calls = round.map(({ id, wire, skillId, result, repeat, problem }) => ({
      id,
      wire:
        JSON.stringify(wire.reasoning ?? '').length > MAX_KEPT_REASONING_CHARS
          ? { ...wire, reasoning: undefined }
          : wire,
      result: this.skills.forModels(skillId, result ?? PREVENTED),
      ...(skillId !== wire.toolId && { skillId }),
      ...(repeat && { repeat }),
      ...(!this.skills.includesInResponseAgent(skillId) && { hidden: true }),
      ...(this.skills.get(skillId)?.keepsMemories && { personal: true }),
      ...((problem !== undefined || !result) && { unrun: true }),
    }));
    this.context.history.add({ kind: 'calls', turnId: this.turn.id, calls });
  }

  private record(call: Call, result: SkillResult, ran: boolean): void {
    const { journal, state } = this.context;
    const { status, summary, details } = result;
    const ids = { turn_id: this.turn.id, call_id: call.id, skill_id: call.skillId };
    journal.append({ type: 'skill', ...ids, status, summary, details, ...(call.ahead && { ahead: true }) });
    if (ran) noteSeen(state, call.skillId);
    if (!ran || !call.write) return;
    // A failed retry does not show whether the first try worked. Only that try's late result, or a success, does.
    if (status === 'failed' && call.result?.status !== 'unknown') return;
    const print = fingerprint(call);
    state.inDoubt = state.inDoubt.filter((other) => other !== print);
    state.retryKeys &&= state.retryKeys.filter(({ key }) => key !== call.key);
    if (status !== 'unknown') return;
    state.inDoubt = [...state.inDoubt, print].slice(-MAX_WRITES_IN_DOUBT);
    const retry = call.key ? [{ write: this.hashOf(call), key: call.key }] : [];
    state.retryKeys = [...(state.retryKeys ?? []), ...retry].slice(-MAX_WRITES_IN_DOUBT);
  }

  private retryKey(call: Call): string | undefined {
    const hash = this.hashOf(call);
    return this.context.state.retryKeys?.find(({ write }) => write === hash)?.key;
  }

  /** In a group, two people's identical writes are two writes. */
  private hashOf(call: Call): string {
    return sha256(fingerprint(call) + this.turn.handoff.speaker);
  }

  private tellUnknown(call: Call): void {
    call.told = true;
    this.context.output.say('notice', callNotice('write_unknown', call, this.words), this.turn.id, {
      report: true,
    });
  }

  private settleLate(call: Call, result: SkillResult): void {
    if (result.status === 'unknown') return;
    this.record(call, result, true);
    call.result = result;
    this.context.history.replaceResult(call.id, this.skills.forModels(call.skillId, result));
    // The conversation may have got its first token since the call was planned.
    const told = { ...call, discreet: this.context.state.firstToken !== undefined };
    const key = result.status === 'success' ? 'late_success' : 'late_failure';
    if (call.write)
      this.context.output.say('notice', callNotice(key, told, this.words), null, { report: true });
    if (call.write && result.status === 'success') this.endRetriesOf(call);
  }

  /** The write did succeed, so any plan that is about to retry it would do it twice, even if approved. */
  private endRetriesOf(call: Call): void {
    for (const turn of this.context.turns.all) {
      const retries = (other: Call): boolean =>
        (other.state === 'planned' || other.state === 'started') && fingerprint(other) === fingerprint(call);
      if (turn.handoff.speaker === this.turn.handoff.speaker && turn.calls.all.some(retries)) turn.endPlan();
    }
  }
}
