import { MONTH, without } from './normalise-time-words';

export const HOUR_S = 3600;
export const DAY_S = 24 * HOUR_S;

export interface TimeOfDay {
  /** Wall-clock seconds since the named day began. "Friday night at 1" is over 24 hours. */
  readonly seconds: number;
  /** The words fit both morning and evening, as "at 5" does. `seconds` is the earlier of the two. */
  readonly ambiguous?: boolean;
}

const PART_OF_DAY =
  /\b(?:(this) |(?:in|at|during|on) (?:the )?)?(morning|afternoon|evening|night|tonight|lunch ?time)\b/;
const USUAL_HOUR: Readonly<Record<string, number>> = {
  morning: 9,
  afternoon: 15,
  evening: 18,
  night: 20,
  tonight: 20,
};
const END_OF_DAY =
  /\b(?:at )?(?:(?:the )?end of(?: the day| day|(?= today| tomorrow| (?:this |next )?[a-z]+day))|eod)\b/;

const OFFSET =
  '(?:(?:a )?(?<offset>half|quarter|\\d\\d?)(?: minutes?)? (?<direction>past|after|to|till?|before) (?:at )?)';
const HOUR = '(?<hour>\\d\\d?)';
const MINUTES = '(?:[:. ]?(?<minute>\\d\\d)(?::(?<second>\\d\\d))?(?: minutes)?)';
const END = '(?: oclock)?(?: (?<meridiem>[ap]m))?(?![\\w:/.-])';
const NOT_A_DATE = `(?! (?:of )?${MONTH}\\b(?! \\d\\d?(?:th)?\\b))(?! (?:minute|hour|day|week|month|year))`;
/** In "may 5 10 pm" the 5 is the day; in "5 may 10 30 pm" the 10 is the hour. */
const START = `(?<![\\w:/.-])(?<!(?<!\\d(?:th)? (?:of )?)\\b${MONTH} (?=\\d\\d? (?![ap]m)))(?:(?:at|for) )?`;

/** The surest forms come first. */
const CLOCK_TIMES = [
  `${OFFSET}?(?:12 )?(?<named>noon|midnight)\\b`,
  `${OFFSET}${HOUR}${END}${NOT_A_DATE}`,
  `${HOUR}(?=:)${MINUTES}${END}`,
  `${HOUR}${MINUTES}?(?= [ap]m| oclock)${END}`,
  `(?<=at )${HOUR}${MINUTES}?${END}${NOT_A_DATE}`,
  `(?<=th |day |tomorrow )${HOUR}(?= )${MINUTES}${END}`,
  `${HOUR}${MINUTES}?(?= on | tomorrow| today)${END}`,
  `(?<=^|tomorrow |today )${HOUR}(?!\\d)${MINUTES}?$`,
].map((form) => new RegExp(START + form));
const HOUR_BESIDE_A_PART = new RegExp(`${START}(?<!(?:the|on) )${HOUR}(?!\\d)${MINUTES}?${END}${NOT_A_DATE}`);

/** Takes the time of day out of normalised words. An impossible time, such as 25:00, is left in `rest`. */
export function takeTimeOfDay(text: string): { time?: TimeOfDay; rest: string } {
  const end = END_OF_DAY.exec(text);
  if (end) return { time: { seconds: DAY_S - 1 }, rest: without(text, end) || 'today' };

  const partMatch = PART_OF_DAY.exec(text);
  const part = partMatch?.[2];
  const others = without(text, partMatch);
  const forms = part ? [...CLOCK_TIMES, HOUR_BESIDE_A_PART] : CLOCK_TIMES;
  const clock = forms.reduce<RegExpExecArray | null>((found, form) => found ?? form.exec(others), null);
  const usual = part === undefined ? undefined : { seconds: (USUAL_HOUR[part] ?? 12) * HOUR_S };
  const time = clock?.groups ? readClock(clock.groups, part) : usual;
  if (!time) return { rest: text };
  const today = partMatch?.[1] !== undefined || part === 'tonight';
  return { time, rest: without(others, clock) || (today ? 'today' : '') };
}

function readClock(said: Partial<Record<string, string>>, part: string | undefined): TimeOfDay | undefined {
  const hour = Number(said.hour ?? (said.named === 'noon' ? 12 : 24));
  const [minute, second] = [Number(said.minute ?? 0), Number(said.second ?? 0)];
  if (hour > 24 || minute > 59 || second > 59 || (said.meridiem === 'am' && hour > 12)) return undefined;

  const offset = said.offset === 'half' ? 30 : said.offset === 'quarter' ? 15 : Number(said.offset ?? 0);
  const sign = said.direction === 'past' || said.direction === 'after' ? 1 : -1;
  const at = (hours: number): TimeOfDay => ({
    seconds: hours * HOUR_S + (minute + sign * offset) * 60 + second,
  });

  const night = part === 'night' || part === 'tonight';
  if (said.named || hour > 12) return at(hour);
  if (night && hour % 12 < 5 && (said.meridiem !== 'pm' || hour === 12)) return at(24 + (hour % 12));
  if (said.meridiem) return at((hour % 12) + (said.meridiem === 'pm' ? 12 : 0));
  if (part)
    return at((hour % 12) + (part === 'morning' || (part.startsWith('lunch') && hour === 11) ? 0 : 12));
  return { ...at(hour), ambiguous: !said.hour?.startsWith('0') };
}
