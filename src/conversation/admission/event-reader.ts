import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Profiles } from '../../agent/profiles';
import type { PendingCall } from '../../authority/named-actions';
import { answerReaderOf } from '../../authority/read-answer';
import type { SpokenAnswer } from '../../authority/turn-approvals';
import { GUEST, type MessageEvent, type ReflexEvent } from '../../reflex/inputs';
import type { ConversationState } from '../state/conversation-state';
import { languageOf } from '../state/languages';
import type { InboundEvent } from '../inbound-event';
import type { OtherTurn, TurnContext } from '../turn/turn-context';
import { sideTalkIn } from './side-talk';

export interface ReadEvent {
  readonly event: ReflexEvent;
  /** What is logged as a message. The controller may get it as a typed event. */
  readonly message?: MessageEvent;
}

/** The words that a tapback quotes are ours, and say nothing of what the person wants. */
const TAPBACK = { control: 'message', tone: 'neutral', agrees: true, named: false } as const;

/** Reads an inbound event's words, in its speaker's language and its conversation's profile. */
@Injectable()
export class EventReader {
  private readonly hostTimezone = Intl.DateTimeFormat().resolvedOptions().timeZone;

  constructor(private readonly profiles: Profiles) {}

  locale(state: ConversationState, speaker: string | undefined): { timezone: string; language: string } {
    const { agent } = this.profiles.get(state.profile).settings;
    return {
      timezone: state.timezone ?? agent.timezone ?? this.hostTimezone,
      language: languageOf(state, speaker) ?? agent.language,
    };
  }

  toReflexEvent(state: ConversationState, inbound: InboundEvent): ReflexEvent {
    const { speaker, seq } = inbound;
    if (inbound.type === 'delivered') return { type: 'delivered', speaker, seq };
    if (inbound.type !== 'message') return { type: inbound.type, speaker, seq, device: inbound.device };
    const { id = randomUUID(), text, speakerName, pace, replyTo, attachments, group = state.group } = inbound;
    const { reader, settings } = this.profiles.get(inbound.profile ?? state.profile);
    const language = inbound.language ?? languageOf(state, speaker ?? GUEST) ?? settings.agent.language;
    const words = reader.read(text, language);
    // An "ok" that comes with a file is more than a nod.
    const reading =
      attachments && words.control === 'backchannel' ? { ...words, control: 'message' as const } : words;
    const needsMention = group && !inbound.addressed && settings.agent.groupReply === 'mention';
    const spokenStream =
      inbound.request && pace === 'none' && (inbound.medium ?? settings.agent.medium) === 'speech';
    return {
      type: 'message',
      id,
      speaker: speaker ?? GUEST,
      text,
      reading: inbound.tapback ? TAPBACK : reading,
      seq,
      speakerName,
      pace,
      ...(spokenStream && { spokenStream }),
      needsMention,
      replyTo,
      attachments,
    };
  }

  /** Authority's own reading of a text that came while an approval was pending. */
  answerIn(
    { text, reading, speaker }: MessageEvent,
    language: string | undefined,
    state: ConversationState,
    pending: PendingCall,
  ): SpokenAnswer['meaning'] {
    const answer = answerReaderOf(this.profiles.get(state.profile)).read(
      text,
      language ?? this.locale(state, speaker).language,
      pending,
    );
    const listening = reading.control === 'backchannel' || reading.control === 'resume';
    return answer === 'other' && listening ? 'noise' : answer;
  }

  /** The event as the controller is to get it, in the light of what the conversation has sent and has yet to. */
  inContext({ state, output, history, turns }: TurnContext, inbound: InboundEvent): ReadEvent {
    const read = this.unlessAgreeing(
      this.toReflexEvent(state, inbound),
      inbound.language,
      state,
      turns.current,
    );
    const { speaker } = read;
    // A response that was cut off can only go on in the next one, so a nod has to ask for it.
    const nods =
      meaningOf(read) === 'backchannel' && inbound.type === 'message' && inbound.request !== undefined;
    const controls = isCancelOrPause(meaningOf(read)) || meaningOf(read) === 'resume' || nods;
    const event =
      controls && output.hasUntold(speaker, meaningOf(read) === 'cancel') ? { ...read, untold: true } : read;
    if (event.type !== 'message' || inbound.type !== 'message') return { event };
    if (inbound.unreadable || inbound.tapback === 'nod')
      return { event: { type: 'backchannel', speaker, seq: event.seq }, message: event };
    const echo =
      inbound.mayBeEcho &&
      output.judgeEcho({ text: event.text, control: event.reading.control, through: 'relay' });
    if (echo === 'echo') return { event: { type: 'delivered', speaker } };
    if (echo === 'echo_of_pause') return { event: { type: 'resume', speaker } };
    const { reader } = this.profiles.get(inbound.profile ?? state.profile);
    const language = inbound.language ?? this.locale(state, event.speaker).language;
    const sideTalk =
      event.needsMention && !event.reading.named && sideTalkIn(event, history.all, reader, language);
    const message = {
      ...event,
      pace: event.pace ?? output.outbox?.traits.pace,
      ...(sideTalk && { sideTalk }),
    };
    return { event: message, message };
  }

  /** After "OK to cancel the order?", "yes, cancel it" is a yes and no stop. */
  private unlessAgreeing(
    event: ReflexEvent,
    language: string | undefined,
    state: ConversationState,
    turn: OtherTurn | null,
  ): ReflexEvent {
    const pending = turn?.approvals.pending;
    if (event.type !== 'message' || event.reading.control !== 'cancel' || pending?.policy !== 'confirm')
      return event;
    const agrees =
      event.speaker === turn?.handoff.speaker && this.answerIn(event, language, state, pending) === 'yes';
    return agrees ? { ...event, reading: { ...event.reading, control: 'message' } } : event;
  }
}

export function isCancelOrPause(meaning: string): boolean {
  return meaning === 'cancel' || meaning === 'pause';
}

/** What an event says, whatever state its conversation is in. */
export function meaningOf(event: ReflexEvent): ReflexEvent['type'] {
  return event.type === 'message' ? event.reading.control : event.type;
}
