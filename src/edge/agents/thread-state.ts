import { cutBubbles } from '../../conversation/delivery/bubbles/bubble-cutter';
import { MAX_BUBBLE_UNITS } from '../../conversation/delivery/bubbles/paragraph';
import type { BubbleKind, LoggedEvent, OpenTurnState } from '../../conversation/log/log-events';
import { AMOUNT, TEXT, isRecord, listOf, nullable, withFields } from '../../runtime/shape';

/** A bubble on its way to the agent. */
export interface Parcel {
  /** Unique in its thread, where the parts of a long notice share a `bubbleId`. */
  readonly key: string;
  readonly bubbleId: string;
  readonly cursor: number;
  readonly at: number;
  readonly turnId: string | null;
  readonly kind: BubbleKind;
  readonly bubbleType: 'reflex' | 'burst' | 'normal';
  readonly text: string;
  /** The approval that it asks for. */
  approvalId?: string;
  /** Its speaker said "hold on" after its turn had ended, and has not written since. */
  held?: boolean;
  /** It was called off while in flight, and is not to be tried again. */
  withdrawn?: boolean;
}

/** What a conversation owes its edge agent. Plain data. */
export interface ThreadState {
  /** How far the log has been read into this. */
  cursor: number;
  lastBubbleId: string | null;
  waiting: Parcel[];
  /** Sent to a socket, and not known to have been shown. */
  unacked: Parcel[];
  /** Open requests. Each keeps its turn's bubbles from other responses and from sync. */
  claims: { key: string; turnId: string; until: number }[];
  /** Whose the latest turns are. */
  speakers: { turnId: string; speaker: string }[];
  lastSpeaker?: string;
  turn: { id: string; state: OpenTurnState } | null;
  /** The answer that is being written, and whether it began with an opener. */
  answer: { turnId: string | null; opener: boolean } | null;
  /** Counts them, so that storing a response always changes the state. */
  responses: number;
}

const PARCELS = listOf(withFields({ key: TEXT, bubbleId: TEXT, cursor: AMOUNT, at: AMOUNT, text: TEXT }));

/** What a stored `ThreadState` must look like. */
export const THREAD_STATE = withFields({
  cursor: AMOUNT,
  lastBubbleId: nullable(TEXT),
  waiting: PARCELS,
  unacked: PARCELS,
  claims: listOf(withFields({ until: AMOUNT })),
  speakers: listOf(isRecord),
  turn: nullable(isRecord),
  answer: nullable(isRecord),
  responses: AMOUNT,
});

export function blankState(): ThreadState {
  const lists = { waiting: [], unacked: [], claims: [], speakers: [] };
  return { cursor: 0, lastBubbleId: null, ...lists, turn: null, answer: null, responses: 0 };
}

/** Takes in the log's next event. */
export function absorb(state: ThreadState, event: LoggedEvent, isOpener: (text: string) => boolean): void {
  state.cursor = event.cursor;
  if (event.type === 'bubble') {
    const { bubble_id: bubbleId, turn_id: turnId, cursor, kind } = event;
    state.lastBubbleId = bubbleId;
    const bubbleType = typeOf(state, event, isOpener);
    const common = { bubbleId, turnId, cursor, kind, bubbleType, at: Date.parse(event.at) };
    state.waiting.push(...partsOf(event.text).map((text, n) => ({ ...common, text, key: `${cursor}.${n}` })));
  } else if (event.type === 'turn') {
    const { turn_id: id, state: now } = event;
    if (now === 'working' || now === 'paused' || now === 'awaiting_approval') state.turn = { id, state: now };
    else if (state.turn?.id === id) state.turn = null;
    if (now === 'cancelled') withdraw(state, ({ turnId, kind }) => turnId === id && kind === 'reply');
  } else if (event.type === 'approval') {
    // The question is the bubble just before. Once it is settled, asking it would only mislead.
    const question = state.waiting.at(-1);
    if (event.state !== 'pending') withdraw(state, ({ approvalId }) => approvalId === event.approval_id);
    else if (question?.kind === 'notice') question.approvalId = event.approval_id;
  } else if (event.type === 'message') {
    state.lastSpeaker = event.speaker;
  } else if (event.type === 'receipt' && event.receipt.actions.includes('forward_to_reasoner')) {
    // A steer keeps its turn's id, but begins a new answer.
    if (speakerOf(state, state.answer?.turnId) === state.lastSpeaker) state.answer = null;
  }
}

export function speakerOf({ speakers }: ThreadState, turnId?: string | null): string | undefined {
  return speakers.find((turn) => turn.turnId === turnId)?.speaker;
}

export function withdraw(state: ThreadState, matches: (parcel: Parcel) => boolean): void {
  state.waiting = state.waiting.filter((parcel) => !matches(parcel));
  for (const parcel of state.unacked.filter(matches)) parcel.withdrawn = true;
}

function typeOf(
  state: ThreadState,
  { kind, turn_id: turnId, text }: Extract<LoggedEvent, { type: 'bubble' }>,
  isOpener: (text: string) => boolean,
): Parcel['bubbleType'] {
  if (kind !== 'reply') return kind === 'reflex' ? 'reflex' : 'normal';
  if (state.answer?.turnId === turnId) return state.answer.opener ? 'burst' : 'normal';
  state.answer = { turnId, opener: isOpener(text) };
  return state.answer.opener ? 'reflex' : 'normal';
}

/** Replies come cut to the length that agents take, but notices do not. */
function partsOf(text: string): string[] {
  if (text.length <= MAX_BUBBLE_UNITS) return [text];
  return cutBubbles(text, { maxChars: MAX_BUBBLE_UNITS, bySentence: false });
}
