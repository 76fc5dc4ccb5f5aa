import { anyOf, pattern, trimMarks } from './phrasing';

/** Words that end the name of a place, or show that there is none. */
const NOT_A_PLACE = anyOf(`
    in, for, at, on, of, to, and, or, but, so, if, when, is, are, be, will, was, going, gonna, like, look,
    looks, looking, right, now, currently, current, present, outside, out, here, there, me, my, our, your,
    us(?<!the us), i, we, you, it, this, that, a, an, what, what'?s, how, how'?s, tell, give, show, check,
    get, about, the, please, home, work, town, area, local, later, soon, next, day, days, week, weeks,
    weekend, month, moment, morning, afternoon, evening, night, weather, forecast, temperature, rain,
    snow, time, date, celsius, fahrenheit, degrees, general, detail, store, school, wind, humidity,
    today'?s?, does, do, have, has, need, know, see, want, good, bad, nice, severe, any, exact, full,
    daily, weekly, hourly, extended, latest, complete, format, \\d\\S*`);
const WORD = `(?!${NOT_A_PLACE}(?![^ ,]))[^\\s,;:!?]+`;
const NAME = `${WORD}(?:,? (?:of |on |upon )?${WORD}){0,4}`;
const AFTER_PREPOSITION = [
  pattern`\b(?:in|near|around) (?:the )?(${NAME})`,
  pattern`\b(?:for|at|of|(?:go|going|trip|travel|fly|flying) to) (?:the )?(${NAME})`,
];
const BESIDE_TOPIC = [
  pattern`(?:^|\b(?:the|on|about|is|me|what'?s|how'?s|check|get) )(${NAME})(?<!'s)
    (?:'s)? (?:current |local )?(?:weather|forecast|temperature)\b`,
  pattern`^(?:weather|forecast|temperature) (${NAME})$`,
];

const SECOND_PLACE = pattern`^ and (?:in )?(${NAME})$`;

/** One place, or both of "Oslo and Paris". With none named, the one entry is `undefined`. */
export function placesIn(text: string): (string | undefined)[] {
  const first = placeIn(text);
  const second = first && SECOND_PLACE.exec(text.slice(text.lastIndexOf(first) + first.length))?.[1];
  return second ? [first, second] : [first];
}

/** The place in a question about the weather or the time, once its time phrases have been taken out. */
export function placeIn(text: string): string | undefined {
  for (const form of [...AFTER_PREPOSITION, ...BESIDE_TOPIC]) {
    const place = form.exec(text)?.[1];
    if (place) return trimMarks(place);
  }
  return undefined;
}
