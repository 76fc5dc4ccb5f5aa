import { isLanguageTag, isTimeZone } from '../../config/locale';
import type { Profiles } from '../agent/profiles';
import { SPEEDS, type Speed } from '../conversation/delivery/speed';
import type { InboundEvent } from '../conversation/inbound-event';
import { ATTACHMENT_KINDS, type Attachment, CONTROL_TYPES, PACES, type Pace } from '../reflex/inputs';
import { invalid, mustBe } from './problem';
import {
  BOOLEAN,
  Field,
  ForbidUnknownFields,
  NAME,
  OptionalField,
  type Rule,
  STRING,
  listOf,
  oneOf,
  stringThat,
} from './validation/fields';
import { checkText } from './validation/limits';

const MAX_LOCALE_CHARS = 64;
export const MAX_ATTACHMENTS = 32;

export const EVENT_TYPES = ['message', ...CONTROL_TYPES, 'delivered'] as const;

export const LANGUAGE = stringThat(
  'a BCP 47 tag, such as en or pt-BR',
  (text) => text.length <= MAX_LOCALE_CHARS && isLanguageTag(text),
);
const TIME_ZONE = stringThat(
  'an IANA time zone, such as Europe/Oslo',
  (text) => text.length <= MAX_LOCALE_CHARS && isTimeZone(text),
);
const SEQUENCE: Rule = {
  allowed: 'a positive integer',
  valid: (value) => Number.isSafeInteger(value) && Number(value) > 0,
  schema: { type: 'integer', minimum: 1 },
};

@ForbidUnknownFields()
export class AttachmentDto implements Attachment {
  @Field(oneOf(ATTACHMENT_KINDS)) kind!: Attachment['kind'];
  @OptionalField(NAME) name?: string;
}

/** The body of a posted event, on any transport. */
@ForbidUnknownFields('NewEvent')
export class EventDto {
  @OptionalField(oneOf(EVENT_TYPES), '`message` by default. docs/turns.md says what each does.')
  type: InboundEvent['type'] = 'message';
  @OptionalField(STRING, {
    description: 'At most MAX_TEXT_CHARS. A message with no attachment needs one that is not blank.',
    example: 'add figs to my shopping list',
  })
  text?: string;
  @OptionalField(STRING, 'The text that it quotes. At most MAX_TEXT_CHARS.') reply_to?: string;
  @OptionalField(
    listOf(AttachmentDto, MAX_ATTACHMENTS),
    'The model is told that they came and that it cannot open them.',
  )
  attachments?: AttachmentDto[];
  @OptionalField(NAME, {
    description: 'Who wrote it, for permissions. A message with none is from `guest`.',
    example: 'Ana',
  })
  speaker?: string;
  @OptionalField(NAME, 'What the agent calls the speaker.') speaker_name?: string;
  @OptionalField(
    NAME,
    'An idempotency key: a repeat does nothing and gets the first answer, also after a restart.',
  )
  id?: string;
  @OptionalField(SEQUENCE, "An event is stale unless this is higher than its speaker's last.") seq?: number;
  @OptionalField(BOOLEAN, 'Whether it is a group chat. Remembered for the conversation.') group?: boolean;
  @OptionalField(TIME_ZONE, 'An IANA zone. Remembered for the conversation.') timezone?: string;
  @OptionalField(LANGUAGE, 'A BCP 47 tag. Remembered for the conversation, or in a group for its speaker.')
  language?: string;
  @OptionalField(NAME, 'One of PROFILES. Remembered for the conversation.') profile?: string;
  @OptionalField(oneOf(SPEEDS), "Scales this speaker's delays between bubbles. Remembered.") speed?: Speed;
  @OptionalField(
    oneOf(PACES),
    "When the turn's bubbles are sent. `timed` (the default): at a human rhythm. `none`: each as soon as it exists. " +
      '`single`: one bubble and no reaction, for SMS. `delivered`: a sentence at a time, each after your `delivered` event for the last, for speech.',
  )
  pace?: Pace;
  @OptionalField(NAME, 'Required for `delivered`: the bubble that was shown or spoken.') bubble_id?: string;
}

/** Applies the rules that depend on the event's type. @throws Problem naming the field. */
export function toInboundEvent(
  dto: EventDto,
  maxTextChars: number,
  profiles: Pick<Profiles, 'has'>,
): InboundEvent {
  if (dto.profile !== undefined && !profiles.has(dto.profile))
    throw mustBe('profile', 'the name of a profile in PROFILES');
  const { type, text, reply_to, attachments, speaker_name, pace, bubble_id, ...common } = dto;
  switch (type) {
    case 'message': {
      const words = text?.trim() ? text : '';
      if (!words && !attachments?.length)
        throw invalid({ field: 'text', detail: 'text is required for a message, and must not be blank' });
      checkText('text', words, maxTextChars);
      checkText('reply_to', reply_to ?? '', maxTextChars);
      return {
        ...common,
        type,
        text: words,
        speakerName: speaker_name,
        pace,
        ...(reply_to && { replyTo: reply_to }),
        ...(attachments?.length && { attachments: attachments.map(({ kind, name }) => ({ kind, name })) }),
      };
    }
    case 'delivered':
      if (!bubble_id)
        throw invalid({ field: 'bubble_id', detail: 'bubble_id is required for a delivered event' });
      return { ...common, type, bubbleId: bubble_id };
    default:
      // A control event ignores `text`, so that a stop is never refused for its length.
      return { ...common, type };
  }
}

/**
 * Limits an event from a reflex key, or from a client key in a reserved id. Such a caller can cancel and pause a turn,
 * but cannot change what the conversation remembers, resume a person's pause or mark a bubble as seen.
 */
export function fromDevice(event: InboundEvent): InboundEvent {
  if (event.type === 'message') return event;
  const { type, speaker, seq } = event;
  const id = event.id && `device:${event.id}`;
  return type === 'delivered'
    ? { type, speaker, id, bubbleId: '' }
    : { type, speaker, seq, id, device: true };
}
