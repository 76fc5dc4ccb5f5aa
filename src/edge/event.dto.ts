import { isLanguageTag, isTimeZone } from '../../config/locale';
import type { InboundEvent } from '../conversation/inbound-event';
import { ATTACHMENT_KINDS, type Attachment, CONTROL_TYPES, PACES, type Pace } from '../reflex/inputs';
import { invalid } from './problem';
import {
  ForbidUnknownFields,
  ValidateBoolean,
  ValidateEnum,
  ValidateListOf,
  ValidateName,
  ValidateString,
  ValidateStringThat,
  ValidateThat,
} from './validation/decorators';
import { checkText } from './validation/limits';

const MAX_LOCALE_CHARS = 64;
export const MAX_ATTACHMENTS = 32;

export const EVENT_TYPES = ['message', ...CONTROL_TYPES, 'delivered'] as const;

export function ValidateLanguage(description: string): PropertyDecorator {
  return ValidateStringThat(
    'a BCP 47 tag, such as en or pt-BR',
    (text) => text.length <= MAX_LOCALE_CHARS && isLanguageTag(text),
    { optional: true, description },
  );
}

@ForbidUnknownFields()
export class AttachmentDto implements Attachment {
  @ValidateEnum(ATTACHMENT_KINDS) kind!: Attachment['kind'];
  @ValidateName({ optional: true }) name?: string;
}

/** The body of a posted event, on any transport. */
@ForbidUnknownFields('NewEvent')
export class EventDto {
  @ValidateEnum(EVENT_TYPES, { optional: true, description: '`message` by default.' })
  type: InboundEvent['type'] = 'message';

  @ValidateString({
    optional: true,
    description: 'At most MAX_TEXT_CHARS. A message with no attachment needs one that is not blank.',
    example: 'add figs to my shopping list',
  })
  text?: string;

  @ValidateString({ optional: true, description: 'The text that it quotes. At most MAX_TEXT_CHARS.' })
  reply_to?: string;

  @ValidateListOf(AttachmentDto, MAX_ATTACHMENTS, { optional: true, description: 'What came with it.' })
  attachments?: AttachmentDto[];

  @ValidateName({
    optional: true,
    description: 'Who it is, for rights. `guest` for a message with none.',
    example: 'Ana',
  })
  speaker?: string;

  @ValidateName({ optional: true, description: 'What to call them.' })
  speaker_name?: string;

  @ValidateName({ optional: true, description: 'A repeat of an id does nothing, and gets the first answer.' })
  id?: string;

  @ValidateThat('a positive integer', (value) => Number.isSafeInteger(value) && Number(value) > 0, {
    optional: true,
    type: 'integer',
    minimum: 1,
    description: "An event is stale unless this is higher than its speaker's last.",
  })
  seq?: number;

  @ValidateBoolean({ optional: true, description: 'Remembered for the conversation.' })
  group?: boolean;

  @ValidateStringThat(
    'an IANA time zone, such as Europe/Oslo',
    (text) => text.length <= MAX_LOCALE_CHARS && isTimeZone(text),
    { optional: true, description: 'An IANA zone. Remembered for the conversation.' },
  )
  timezone?: string;

  @ValidateLanguage('A BCP 47 tag. Remembered for the conversation.')
  language?: string;

  @ValidateEnum(PACES, {
    optional: true,
    description: "How the turn's bubbles are timed. `timed` by default.",
  })
  pace?: Pace;

  @ValidateName({ optional: true, description: 'Required for `delivered`.' })
  bubble_id?: string;
}

/** Applies the rules that depend on the event's type. @throws Problem naming the field. */
export function toInboundEvent(dto: EventDto, maxTextChars: number): InboundEvent {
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
 * A device can stop and hold a turn, and no more: it cannot change what the conversation remembers, lift a person's
 * hold or say that a bubble was seen. In a channel's conversation, a client key counts as one.
 */
export function fromDevice(event: InboundEvent): InboundEvent {
  if (event.type === 'message') return event;
  const { type, speaker, seq } = event;
  const id = event.id && `device:${event.id}`;
  return type === 'delivered'
    ? { type, speaker, id, bubbleId: '' }
    : { type, speaker, seq, id, device: true };
}
