import { Injectable } from '@nestjs/common';
import { type Profile, sentencesOf } from '../../agent/profile';
import { Profiles } from '../../agent/profiles';
import { fingerprint } from '../../authority/fingerprint';
import type { Call, HistoryEntry } from '../../reasoner/deliberation';
import { initialState } from '../../reflex/state';
import type { Task } from '../../reflex/task';
import { Clock } from '../../runtime/clock';
import { Log } from '../../runtime/log';
import { type Shape, isRecord } from '../../runtime/shape';
import { cutDeep, parseJson } from '../../runtime/stored-json';
import { type Edit, applyEdits } from '../../store/change-tracker';
import type { Fence } from '../../store/cluster/cluster';
import { ConversationStore } from '../../store/conversation-store';
import { type StoredState, isUnbroken } from '../../store/state-codec';
import { bubbleNumber } from '../delivery/pending-bubbles';
import type { FailureCause, LogEvent } from '../log/log-events';
import { LogFeed } from '../log/log-feed';
import { LogTail } from '../log/log-tail';
import {
  type ConversationState,
  type SavedState,
  type SavedTurn,
  blankState,
  isBusy,
} from './conversation-state';
import { languageOf } from './languages';
import { CALL, HISTORY_ENTRY, STATE_FIELDS, REFLEX_FIELDS, TASK, TURN, isSound } from './stored-shapes';
import { NO_USAGE } from '../turn/usage';

/** At the first fault the turn ends by itself, with its report. At this many in a row it is closed from outside. */
const FAULTS_TO_DROP_TURNS = 2;
export const FAULTS_TO_DROP_HISTORY = 3;
const TURN_EVENTS_SEARCHED = 64;
const APPROVAL_EVENTS_SEARCHED = 256;

const fieldsOf = (value: unknown): Record<string, unknown> => (isRecord(value) ? value : {});
const fitting = <T>(list: unknown, shape: Shape): T[] =>
  Array.isArray(list) ? (list.filter(shape) as T[]) : [];

/**
 * Rewrites a conversation's stored state after a fault, so that it can be loaded: its open turn fails, and all else
 * that is sound is kept. It works on plain data, so that it runs none of the code that failed. The log, the lists
 * and the reminders are not touched.
 */
@Injectable()
export class StateRepair {
  constructor(
    private readonly store: ConversationStore,
    private readonly tail: LogTail,
    private readonly feed: LogFeed,
    private readonly profiles: Profiles,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {}

  /** @param faults how many there have been in a row. */
  async repair(id: string, stored: StoredState, fence: Fence, faults: number): Promise<void> {
    const { store, tail, feed, clock, log } = this;
    const { value, stale } = salvage(stored);
    const cause: FailureCause = !stale && isSound(value) ? 'fault' : 'damaged_state';
    const found = fieldsOf(cutDeep(value));
    const old = fieldsOf(found.state);
    const kept = soundFields(blankState(), old.memory, STATE_FIELDS);
    const reflex = soundFields(initialState(), old.reflex, REFLEX_FIELDS);
    const history =
      faults < FAULTS_TO_DROP_HISTORY ? fitting<HistoryEntry>(found.history, HISTORY_ENTRY) : [];

    // Bubble and turn ids are made from these two counts. Raise them to the log's, so that no id is used twice.
    const [bubble] = await tail.last(id, ['bubble'], 1);
    const [receipt] = await tail.last(id, ['receipt'], 1);
    kept.bubblesSent = Math.max(kept.bubblesSent, bubbleNumber(bubble?.bubble_id ?? 'b_0') || 0);
    reflex.sequence = Math.max(reflex.sequence, receipt?.receipt.sequence ?? 0);

    let turn: SavedTurn | null = null;
    const events: LogEvent[] = [];
    const mayGoOn = !stale && faults < FAULTS_TO_DROP_TURNS;
    // A review has nothing to do with the fault of another turn.
    const sound = fitting<SavedTurn>(old.aside, TURN);
    const aside = mayGoOn && sound.length === reflex.aside?.length ? sound : undefined;
    if (mayGoOn && TURN(old.turn) && reflex.tasks.length > 0 && (aside ?? !(old.aside ?? reflex.aside))) {
      turn = { ...(old.turn as SavedTurn), failure: cause };
    } else {
      const tasks = [fieldsOf(old.reflex).aside, fieldsOf(old.reflex).tasks].flatMap((list) =>
        fitting<Task>(list, TASK),
      );
      if (!aside) delete reflex.aside;
      const spared = reflex.aside?.map(({ turnId }) => turnId) ?? [];
      const profile = this.profiles.get(kept.profile);
      events.push(...(await closeTurns(tail, id, tasks, spared, kept, cause, profile)));
      const calls = fitting<Call>(fieldsOf(fieldsOf(old.turn).calls).all, CALL);
      kept.inDoubt.push(...calls.filter(({ write, state }) => write && state === 'started').map(fingerprint));
      kept.reflexSaid = [];
      reflex.tasks = [];
    }

    const state: SavedState = { memory: kept, reflex, turn, aside };
    const update = {
      at: stored.at,
      busy: isBusy(state),
      state: JSON.stringify(state),
      history: JSON.stringify(history),
      dropBelow: (stored.parts.at(-1)?.number ?? 0) + 1,
    };
    const at = clock.now();
    const rows = events.map(({ type, ...fields }) => ({ at, type, data: JSON.stringify(fields), cursor: 0 }));
    await store.commit({ id, update, events: rows }, [], fence);
    feed.committed(id);
    log.warn({ conversation: id, cause, faults }, "A conversation's stored state was repaired");
  }
}

/**
 * Not `parseStored`, which would cut a state that nests too deep and so hide that it is damaged.
 * `stale`: a patch could not be applied, so the state is older than the log, and its turn must not go on.
 */
function salvage({ state, history, parts }: StoredState): { value: unknown; stale: boolean } {
  const [whole, ...patches] = parts;
  if (!whole) return { value: { state: parseJson(state), history: parseJson(history) }, stale: false };
  const value = fieldsOf(parseJson(whole.data));
  try {
    for (const { data } of patches) applyEdits(value, JSON.parse(data) as Edit[]);
    return { value, stale: !isUnbroken(parts) };
  } catch {
    return { value, stale: true };
  }
}

/** A field that is not sound gets the blank's value. One that has no shape here is kept. */
function soundFields<T extends object>(blank: T, found: unknown, shapes: Readonly<Record<string, Shape>>): T {
  const sound = Object.entries(fieldsOf(found)).filter(
    ([name, value]) => !Object.hasOwn(shapes, name) || shapes[name]?.(value),
  );
  return { ...blank, ...Object.fromEntries(sound) };
}

/** The events that end whatever the tasks or the log show to be open, but for the turns that are spared. */
async function closeTurns(
  tail: LogTail,
  id: string,
  tasks: readonly Task[],
  spared: readonly string[],
  kept: ConversationState,
  cause: FailureCause,
  profile: Profile,
): Promise<LogEvent[]> {
  const open = new Map(tasks.map(({ turnId, messages }) => [turnId, messages.map((message) => message.id)]));
  for (const { turn_id, message_ids, state } of (
    await tail.last(id, ['turn'], TURN_EVENTS_SEARCHED)
  ).reverse()) {
    if (state === 'completed' || state === 'cancelled' || state === 'failed') open.delete(turn_id);
    else if (!open.has(turn_id)) open.set(turn_id, message_ids);
  }
  for (const turnId of spared) open.delete(turnId);
  const logged = (await tail.last(id, ['approval'], APPROVAL_EVENTS_SEARCHED)).reverse();
  const latest = new Map(logged.map((event) => [event.approval_id, event]));
  const approvals = [...latest.values()].flatMap(({ cursor, at, ...approval }) =>
    approval.state === 'pending' && !spared.includes(approval.turn_id)
      ? { ...approval, state: 'void' as const }
      : [],
  );
  const sorry = (turnId: string): string => {
    const speaker = tasks.find((task) => task.turnId === turnId)?.speaker;
    return sentencesOf(profile, languageOf(kept, speaker)).say('sorry');
  };
  const endings = [...open].flatMap(([turn_id, message_ids]): LogEvent[] => [
    { type: 'bubble', bubble_id: `b_${++kept.bubblesSent}`, turn_id, text: sorry(turn_id), kind: 'notice' },
    { type: 'turn', turn_id, message_ids, state: 'failed', cause, usage: NO_USAGE },
  ]);
  return [...approvals, ...endings];
}
