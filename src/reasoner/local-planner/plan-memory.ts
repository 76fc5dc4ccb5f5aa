import { FORGET, RECALL, REMEMBER } from '../../skills/built-in/memory/memory-skills';
import type { SkillRequest } from '../../skills/skill';
import { call } from './local-call';
import { anyOf, bare, pattern, unquote } from './phrasing';
import { planReminder } from './plan-reminder';

const MINE = String.raw`(?=(?:i|my|we|our)\b)`;
const KEEP = pattern`^(?:
  (?:always )?(?:remember|memori[sz]e|(?:keep|bear) in mind|(?:don'?t|do not|never) forget)
  (?: that | this: |: |,? ${MINE})|
  (?:note|you should know) that ${MINE})(?<fact>\S+ .+)$`;
/** "Remember that time we went to Rome" and "remember my first day" tell no fact. */
const REMINISCENCE = pattern`^remember (?:that (?:one )?${anyOf(`
  time, day, night, trip, song, film, movie, place, guy, thing`)}\b(?! is\b| zone)|
  (?:my|our) (?!.*(?:\b(?:is|are|was|has|have)|\ws)\b.))`;
const DROP = pattern`^(?:you can )?forget (?:
  (?:what i (?:said|told you) about|the fact that|that(?= \S+ \S)) |(?:about )?${MINE}|(?=(?:where|when|what) (?:i|my)\b)|
  (?=(?:everything|all) .*about me$))(?<fact>.+)$`;
/** These are about the conversation or a list. */
const NOT_A_FACT = pattern`^(?:(?:my|the) )?(?:last|previous|first) \w+$|^(?:what )?i (?:just )?(?:said|asked)\b|
  \b(?:lists?|reminders?|timer|request|question|it)$`;
const ASKS = pattern`^(?:(?:tell|show) me )?(?:
  (?:what(?: else| all)?|everything|all)(?: do| did| have)? (?:you|u) (?:got )?(?:know|remember(?:ed)?|learn(?:ed|t)?|saved?|stored?) (?:about|of) me|
  what (?:do|have) (?:you|u) remember(?:ed)?|what have i told you about (?:me|myself)|
  do (?:you|u) (?:know|remember) (?:anything about me|me|who i am|my name)|who am i|
  (?:am i|what am i) allergic(?: to.*)?|am i (?:an? )?(?:vegetarian|vegan)|
  what(?:'?s| is) my (?:name|favou?rite \w+)|where do i live|when(?:'?s| is) my (?:\S+ )?birthday|
  (?:what are |list |show )?my memories)(?: so far| now)?$`;
/** The only facts that are kept unasked. They last, and a wrong guess about them can do harm. */
const DIET = pattern`^i(?:'?m| am) (?:an? )?(?:vegetarian|vegan|pescatarian|co?eliac|
  (?:lactose|gluten)[ -]intolerant|allergic to (?!(?:it|that|this|them|you)\b)[a-z-]+(?:(?:,| and)? [a-z-]+){0,2})$`;

const NO_LONGER = /^(i(?:'?m| am)) (?:no longer (.+)|not (.+) any ?more)$/i;

/** A task, and not a fact. "Remember to be polite" is neither: it tells the agent how to behave. */
const TASK = pattern`^remember (?=to (?!${anyOf('be, stay, always, never, not, say, speak, talk, answer, reply, use')}\b))`;

export function planMemory(clause: string): SkillRequest[] | undefined {
  const text = bare(clause);
  if (ASKS.test(text)) return [call(RECALL)];
  // "Remember that I was ill?" is a question. "Can you remember that I'm ill?" is not.
  if (clause.endsWith('?') && !/\b(?:can|could|would|will) (?:you|u)\b/i.test(clause)) return undefined;
  if (TASK.test(text)) return planReminder(text.replace(TASK, 'remind me '));
  if (DIET.test(text)) return [call(REMEMBER, { fact: text })];
  const ended = text.replace(NO_LONGER, '$1 $2$3');
  if (DIET.test(ended)) return [call(FORGET, { fact: ended })];
  const kept = KEEP.exec(text)?.groups?.fact;
  if (kept) return REMINISCENCE.test(text) ? undefined : [call(REMEMBER, { fact: unquote(kept) })];
  const dropped = DROP.exec(text)?.groups?.fact;
  return dropped && !NOT_A_FACT.test(dropped) ? [call(FORGET, { fact: unquote(dropped) })] : undefined;
}
