import { randomUUID } from 'node:crypto';
import type { SpokenAnswer } from '../../authority/turn-approvals';
import { GUEST, type MessageEvent, type ReflexEvent } from '../../reflex/inputs';
import type { ConversationState } from '../state/conversation-state';
import type { InboundEvent } from '../inbound-event';
import type { Services } from '../services';

/** Reads a posting's words, and puts it in the controller's terms. */
export function toReflexEvent(
  { reader, settings }: Services,
  memory: ConversationState,
  posting: InboundEvent,
): ReflexEvent {
  const { speaker, seq } = posting;
  if (posting.type === 'delivered') return { type: 'delivered', speaker, seq };
  if (posting.type !== 'message') return { type: posting.type, speaker, seq, device: posting.device };
  const { id = randomUUID(), text, speakerName, pace, group = memory.group } = posting;
  const reading = reader.read(text, posting.language ?? memory.language ?? settings.agent.language);
  const needsMention = group && settings.agent.groupReply === 'mention';
  return {
    type: 'message',
    id,
    speaker: speaker ?? GUEST,
    text,
    reading,
    seq,
    speakerName,
    pace,
    needsMention,
  };
}

export function isStop(meaning: string): boolean {
  return meaning === 'cancel' || meaning === 'pause';
}

/** What an event says, whatever state its conversation is in. */
export function meaningOf(event: ReflexEvent): ReflexEvent['type'] {
  return event.type === 'message' ? event.reading.control : event.type;
}

/** Authority's own reading of a text that came while an approval was pending. */
export function toSpokenAnswer(
  { answerReader }: Services,
  { text, reading }: MessageEvent,
  language: string,
  hadSeen: SpokenAnswer['hadSeen'],
): SpokenAnswer {
  const answer = answerReader.read(text, language);
  const listening = reading.control === 'backchannel' || reading.control === 'resume';
  return { meaning: answer === 'other' && listening ? 'noise' : answer, hadSeen };
}
