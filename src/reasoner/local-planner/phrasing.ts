/** A case-insensitive regex into which other patterns' source can be interpolated. Line breaks and the indent after them are ignored. */
export function pattern(parts: TemplateStringsArray, ...pieces: string[]): RegExp {
  return new RegExp(String.raw(parts, ...pieces).replace(/\n\s*/g, ''), 'i');
}

/** Alternatives, from words and phrases with commas between them. */
export function anyOf(choices: string): string {
  return `(?:${choices.trim().split(/,\s+/).join('|')})`;
}

const OPENING = anyOf(`
  hey, hi, hello, ok, okay, oh, um+, uh+, er, so, well, yes, yeah, and, also, then, now, actually, sorry,
  please, pls, plz, kindly, just, quickly, thanks, thank you, good (?:morning|afternoon|evening),
  excuse me, (?:can|could|would|will) (?:you|u|we)(?: be (?:able|willing|so kind as) to| possibly| mind)?,
  i(?: need| want|'?d like| would like)(?: for)?(?: you)? to, (?:you|we) (?:need to|should|can),
  help me(?: to)?, go ahead and, let'?s, (?:be|make) sure (?:to|you), remember to(?= remind| add| put),
  (?:i was wondering )?if you (?:can|could), is it possible(?: for you)? to, do me a favou?r and`);
const CLOSING = anyOf(
  'please, pls, plz, thanks, thank you, thx, for me, for us, too, as well, ok, okay, will you, would you',
);
const OPENINGS = pattern`^(?:${OPENING}[ ,:]+)+`;
const CLOSINGS = pattern`(?:[ ,]+${CLOSING}){1,4}$`;

/** A clause without the politeness around it: "could you please add figs, thanks" is "add figs". */
export function bare(clause: string): string {
  return trimMarks(trimMarks(clause).replace(OPENINGS, '').replace(CLOSINGS, ''));
}

export function trimMarks(text: string): string {
  return text.replace(/^[ ,.;:!?-]+|(?<![ ,.;:!?-])[ ,.;:!?-]+$/g, '');
}

/** Words that stand for something said earlier, which this planner cannot see, or for nothing in particular. */
const VAGUE = pattern`^(?:(?:do|get|buy) )?(?:it|them|that|this|these|those|something|somethings?|stuff|
  anything|me|
  (?:(?:an?|the|this|that|these|those|my|some|another|one|a few) )?(?:(?:new|last|first|next|second|third) )?
  (?:items?|things?|ones?|stuff|entry|line|tasks?|something)(?: \d+| one| two| three)?)?(?: done)?$`;

export function isVague(item: string): boolean {
  return VAGUE.test(item);
}

export function unquote(text: string): string {
  return /^(["'])[^"]+\1$/.test(text) ? text.slice(1, -1) : text;
}
