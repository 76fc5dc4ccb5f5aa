import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Settings } from '../../../config/settings';
import { AnswerReader } from '../../authority/read-answer';
import type { SpokenAnswer } from '../../authority/turn-approvals';
import { GUEST, type MessageEvent, type ReflexEvent } from '../../reflex/inputs';
import { MessageReader } from '../../reflex/words/message-reader';
import type { ConversationState } from '../state/conversation-state';
import type { InboundEvent } from '../inbound-event';

/** Reads an inbound event's words, in its conversation's language. */
@Injectable()
export class EventReader {
  private readonly hostTimezone = Intl.DateTimeFormat().resolvedOptions().timeZone;

  constructor(
    private readonly settings: Settings,
    private readonly messages: MessageReader,
    private readonly answers: AnswerReader,
  ) {}

  locale(state: ConversationState): { timezone: string; language: string } {
    const { agent } = this.settings;
    const { timezone = agent.timezone ?? this.hostTimezone, language = agent.language } = state;
    return { timezone, language };
  }

  toReflexEvent(state: ConversationState, inbound: InboundEvent): ReflexEvent {
    const { speaker, seq } = inbound;
    if (inbound.type === 'delivered') return { type: 'delivered', speaker, seq };
    if (inbound.type !== 'message') return { type: inbound.type, speaker, seq, device: inbound.device };
    const { id = randomUUID(), text, speakerName, pace, group = state.group } = inbound;
    const reading = this.messages.read(text, inbound.language ?? this.locale(state).language);
    const needsMention = group && this.settings.agent.groupReply === 'mention';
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

  /** Authority's own reading of a text that came while an approval was pending. */
  toSpokenAnswer(
    { text, reading }: MessageEvent,
    language: string,
    hadSeen: SpokenAnswer['hadSeen'],
  ): SpokenAnswer {
    const answer = this.answers.read(text, language);
    const listening = reading.control === 'backchannel' || reading.control === 'resume';
    return { meaning: answer === 'other' && listening ? 'noise' : answer, hadSeen };
  }
}

export function isStop(meaning: string): boolean {
  return meaning === 'cancel' || meaning === 'pause';
}

/** What an event says, whatever state its conversation is in. */
export function meaningOf(event: ReflexEvent): ReflexEvent['type'] {
  return event.type === 'message' ? event.reading.control : event.type;
}
