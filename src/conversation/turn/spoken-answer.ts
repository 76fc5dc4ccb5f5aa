import type { SpokenAnswer } from '../../authority/turn-approvals';
import type { MessageEvent } from '../../reflex/inputs';
import { wordsOf } from '../../reflex/words/utterance';
import type { EventReader } from '../admission/event-reader';
import { isQuestion } from '../delivery/bubbles/question';
import type { InboundMessage } from '../inbound-event';
import type { Turn } from './turn';

/** What a message says to that turn's pending approval. Undefined if it is no answer to one. */
export function spokenAnswer(
  turn: Turn | null,
  reader: EventReader,
  inbound: InboundMessage,
  message: MessageEvent,
): SpokenAnswer | undefined {
  const pending = turn?.approvals.pending;
  if (!pending || message.speaker !== turn.handoff.speaker) return undefined;
  const { state, history, output } = turn.context;
  const meaning =
    inbound.tapback === 'yes' ? 'yes' : reader.answerIn(message, inbound.language, state, pending);
  // After a question of staff's, "yes" is an answer to that.
  const overtaken = !inbound.tapback && history.saidByOthersSince(pending.bubbleId).some(isQuestion);
  if (meaning === 'other' || overtaken) return undefined;
  // A review asks them nothing, so "oh no" and "no way" are only remarks on the wait.
  if (pending.policy === 'review' && meaning === 'no' && !isBareNo(turn, message)) return undefined;
  return { meaning, sawQuestion: output.wasSeen(pending.bubbleId, inbound.readThrough) };
}

/** One word, with at most a "thanks" after it. */
function isBareNo({ context }: Turn, { text, speaker }: MessageEvent): boolean {
  const [first = '', ...rest] = wordsOf(text);
  const { language } = context.locale(speaker);
  return (
    /\p{L}/u.test(first) && (rest.length === 0 || context.profile.reader.isCourtesy(rest.join(' '), language))
  );
}
