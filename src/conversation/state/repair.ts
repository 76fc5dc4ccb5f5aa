import { Injectable } from '@nestjs/common';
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
import { OutboxStore } from '../../store/outbox-store';
import { type StoredState, isUnbroken } from '../../store/state-codec';
import { ChannelDirectory } from '../delivery/channel-directory';
import { partsOf } from '../delivery/outbox';
import { type PendingBubble, bubbleNumber } from '../delivery/pending-bubbles';
import type { FailureCause, LogEvent } from '../log/log-events';
import { LogFeed } from '../log/log-feed';
import { LogTail } from '../log/log-tail';
import { closeTurns } from './close-turns';
import { type SavedState, type SavedTurn, blankState, isBusy } from './conversation-state';
import { CALL, HISTORY_ENTRY, STATE_FIELDS, REFLEX_FIELDS, TASK, TURN, isSound } from './stored-shapes';

/** At the first fault the turn ends by itself, with its report. At this many in a row it is closed from outside. */
const FAULTS_TO_DROP_TURNS = 2;
export const FAULTS_TO_DROP_HISTORY = 3;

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
    private readonly outbox: OutboxStore,
    private readonly channels: ChannelDirectory,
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
      events.push(...(await closeTurns(tail, id, { tasks, spared, state: kept, cause, profile })));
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
    // A person on a channel, or behind the OpenAI front, gets only the notices that are in the outbox.
    const traits = this.channels.traitsOf(id) ?? (kept.responses && {});
    const writes = events.flatMap((event, index) => {
      if (!traits || event.type !== 'bubble') return [];
      const { bubble_id, kind, turn_id: turnId, text } = event;
      const pending = { id: bubble_id, kind, turnId, at, parts: partsOf(text, traits) };
      return this.outbox.put(id, bubble_id, () =>
        JSON.stringify({ ...pending, cursor: rows[index]?.cursor ?? 0 } satisfies PendingBubble),
      );
    });
    await store.commit({ id, update, events: rows }, writes, fence);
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
