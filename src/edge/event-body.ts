import { isLanguageTag, isTimeZone } from '../../config/locale';
import type { InboundEvent } from '../conversation/inbound-event';
import { CONTROL_TYPES, PACES, type Pace } from '../reflex/inputs';
import { BOOLEAN, Field, NAME, STRING, checkText, oneOf, readFields, stringThat } from './fields';
import { invalid } from './problem';

const MAX_LOCALE_CHARS = 64;

export const LANGUAGE = stringThat(
  'a BCP 47 tag, such as en or pt-BR',
  (text) => text.length <= MAX_LOCALE_CHARS && isLanguageTag(text),
);
const TIMEZONE = stringThat(
  'an IANA time zone, such as Europe/Oslo',
  (text) => text.length <= MAX_LOCALE_CHARS && isTimeZone(text),
);
const SEQ = {
  allowed: 'a positive integer',
  valid: (value: unknown) => Number.isSafeInteger(value) && Number(value) > 0,
};

class EventBody {
  @Field(oneOf(['message', ...CONTROL_TYPES, 'delivered'])) type: InboundEvent['type'] = 'message';
  @Field(STRING) text?: string;
  @Field(NAME) speaker?: string;
  @Field(NAME) speaker_name?: string;
  @Field(NAME) id?: string;
  @Field(SEQ) seq?: number;
  @Field(BOOLEAN) group?: boolean;
  @Field(TIMEZONE) timezone?: string;
  @Field(LANGUAGE) language?: string;
  @Field(oneOf(PACES)) pace?: Pace;
  @Field(NAME) bubble_id?: string;
}

/**
 * The body of a posted event, on any transport.
 * @throws Problem naming the field.
 */
export function readEvent(body: unknown, maxTextChars: number): InboundEvent {
  const { type, text, speaker_name, pace, bubble_id, ...common } = readFields(EventBody, body, 'refuse');
  switch (type) {
    case 'message':
      if (!text?.trim())
        throw invalid({ field: 'text', detail: 'text is required for a message, and must not be blank' });
      checkText('text', text, maxTextChars);
      return { ...common, type, text, speakerName: speaker_name, pace };
    case 'delivered':
      if (!bubble_id)
        throw invalid({ field: 'bubble_id', detail: 'bubble_id is required for a delivered event' });
      return { ...common, type, bubbleId: bubble_id };
    default:
      // A stop is not turned down over a field that it has no use for.
      return { ...common, type };
  }
}
