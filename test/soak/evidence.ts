import type { Verification } from '../../src/authority/audit-chain';
import type { LoggedEvent } from '../../src/conversation/log/log-events';

/** What a soak saw, all of it from outside the server. */
export interface Evidence {
  /** The ids of the messages that got a 202 or a 200. */
  readonly acknowledged: readonly string[];
  /** Whom each call that reached the bank was for. No two messages name the same person. */
  readonly bankCalls: readonly string[];
  /** The log of all conversations, read at the end. */
  readonly log: readonly LoggedEvent[];
  /** The cursors that a reader of `/v1/events` got as it followed along. */
  readonly followed: readonly number[];
  readonly audit: Verification;
  /** When each kill or freeze was, in milliseconds since the Unix epoch. */
  readonly disruptions: readonly number[];
  /** Faults that a server logged, exits that nobody asked for, and statuses that no client should get. */
  readonly faults: readonly string[];
}

const READS = ['weather.forecast', 'reminders.read_items'];
const RECOVERIES_ALLOWED = 5;
/** A server can take a message between the order to kill it and its death. */
const KILL_SLACK_MS = 100;

/** The bubbles of the answer to a message that names this person. */
export const answerFor = (name: string) => [
  `Oh wow, ${name}!`,
  `Here is more on ${name}.`,
  `That is all on ${name}.`,
];

export const nameIn = (text: string) => /\bp\d+\b/.exec(text)?.[0] ?? '';

export function eventsOf<Type extends LoggedEvent['type']>(log: Evidence['log'], type: Type) {
  return log.filter((event): event is Extract<LoggedEvent, { type: Type }> => event.type === type);
}

export const isClosing = ({ state }: { state: string }) =>
  ['completed', 'cancelled', 'failed'].includes(state);

export const remindersIn = (log: Evidence['log']) =>
  eventsOf(log, 'bubble').flatMap(({ text }) => (text.startsWith('Reminder:') ? nameIn(text) : []));

export const readsAheadIn = (log: Evidence['log']) => eventsOf(log, 'skill').filter(({ ahead }) => ahead);

const repliesIn = (log: Evidence['log']) =>
  eventsOf(log, 'bubble').flatMap(({ kind, text }) => (kind === 'reply' ? text : []));

function repeated(items: readonly string[]) {
  const seen = new Set<string>();
  return items.filter((item) => seen.size === seen.add(item).size);
}

function missing<T>(wanted: readonly T[], present: readonly T[]) {
  const have = new Set(present);
  return wanted.filter((item) => !have.has(item)).map(String);
}

/** Each check gives what breaks it. */
export const CHECKS = {
  'no acknowledged message lost': ({ acknowledged, log }) =>
    missing(
      acknowledged,
      eventsOf(log, 'message').map(({ id }) => id),
    ),

  'no message twice': ({ log }) => repeated(eventsOf(log, 'message').map(({ id }) => id)),

  'no skill run twice': ({ bankCalls }) => repeated(bankCalls),

  'no bubble twice': ({ log }) => [
    ...repeated(eventsOf(log, 'bubble').map((bubble) => `${bubble.bubble_id} in ${bubble.conversation_id}`)),
    ...repeated(repliesIn(log)),
  ],

  'no bubble lost': ({ log }) => {
    const completed = eventsOf(log, 'turn').filter(({ state }) => state === 'completed');
    return missing(
      completed.flatMap(({ message_ids }) => answerFor(message_ids.at(-1) ?? '')),
      repliesIn(log),
    );
  },

  'some read ran ahead': ({ log }) => (readsAheadIn(log).length > 0 ? [] : ['none did']),

  'only reads ran ahead': ({ log }) =>
    readsAheadIn(log).flatMap(({ skill_id, call_id }) => (READS.includes(skill_id) ? [] : call_id)),

  'no question answered without its read': ({ log }) => {
    const questions = new Set(
      eventsOf(log, 'message').flatMap(({ id, text }) => (text.endsWith('?') ? id : [])),
    );
    const answered = eventsOf(log, 'turn').flatMap(({ state, message_ids }) =>
      state === 'completed' ? message_ids.slice(-1).filter((id) => questions.has(id)) : [],
    );
    const read = eventsOf(log, 'skill').filter(({ status }) => status === 'success');
    return missing(
      answered,
      read.map(({ summary }) => nameIn(summary)),
    );
  },

  'no reminder twice': ({ log }) => repeated(remindersIn(log)),

  'no reminder lost': ({ log }: Pick<Evidence, 'log'>) => {
    const set = eventsOf(log, 'skill').filter(
      ({ skill_id, status }) => skill_id === 'reminders.add_item' && status === 'success',
    );
    return missing(
      set.map(({ summary }) => nameIn(summary)),
      remindersIn(log),
    );
  },

  'every turn ended, once': ({ log }) => {
    const closings = eventsOf(log, 'turn').filter(isClosing);
    const ended = closings.flatMap(({ message_ids }) => message_ids);
    const messages = eventsOf(log, 'message').map(({ id }) => id);
    return [...missing(messages, ended), ...repeated(ended)];
  },

  'every failed turn accounted for': ({ log, disruptions }) =>
    eventsOf(log, 'turn').flatMap(({ state, cause, message_ids: [first], at }) => {
      if (state !== 'failed') return [];
      const began = Date.parse(eventsOf(log, 'message').find(({ id }) => id === first)?.at ?? at);
      const met = disruptions.filter(
        (time) => time >= began - KILL_SLACK_MS && time <= Date.parse(at),
      ).length;
      // The model and the bank never fail here, so only this cause can be right.
      if (cause === 'too_many_recoveries' && met > RECOVERIES_ALLOWED) return [];
      return `${first} failed with ${cause ?? 'no cause'} after ${met} kills and freezes`;
    }),

  'the feed skipped nothing': ({ log, followed }) =>
    missing(
      log.map(({ cursor }) => cursor),
      followed,
    ),

  'audit chain valid': ({ audit }) =>
    audit.valid ? [] : [`entry ${audit.first_bad_entry}: ${audit.reason}`],

  'no fault': ({ faults }) => [...faults],
} satisfies Record<string, (evidence: Evidence) => string[]>;

/** The checks that fail, each with what breaks it. */
export function failuresOf(evidence: Evidence) {
  const results = Object.entries(CHECKS).map(([name, check]) => [name, check(evidence)] as const);
  return Object.fromEntries(results.filter(([, breaches]) => breaches.length > 0));
}
