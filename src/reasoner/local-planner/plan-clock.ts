import type { SkillRequest } from '../../skills/skill';
import { anyOf, call, pattern } from './phrasing';
import { placeIn } from './place-phrase';
import { timePhrases, withoutPhrases } from './time-phrases';

const TOPIC = /\b(?:time|date|day|month|year|clock)\b|\bhow late\b/i;
const WHAT_IS_TODAY = pattern`^(?:tell me |know )?what(?:'?s| is) (?:today|tomorrow)$|^(?:tell me |know )?what (?:today|tomorrow) is$|
  ^is (?:it|today) (?:the \w+|[a-z]+day)(?: today)?$`;

/** A question about the time has no other subject, as "what time does the bank open" has. */
const CLOCK_WORD = pattern`^${anyOf(`
  time, date, day, month, year, week, clock, hour, late, zone, timezone, what, what'?s, which, how, is, it, it'?s, the, a, of, and, or, in, at,
  on, for, over, there, here, now, right, current, currently, present, presently, exact, exactly, correct, local, full, actual, moment,
  today'?s?, tomorrow'?s?, this, that, tell, give, show, say, read, report, check, get, find, out, let, display, provide, state, share, inform,
  alert, me, us, i, we, you, my, to, do, does, know, have, got, need, want, like, would, will, be, going, gonna, are, can, could, please,
  again, about, wonder, wondering, happen, fall, falls, land, lands, from, calendar, standard, idea, any, number, remind`)}$`;

export function planClock(clause: string): SkillRequest[] | undefined {
  if (WHAT_IS_TODAY.test(clause)) return [call('clock.now')];
  const phrases = timePhrases(clause);
  const rest = withoutPhrases(clause, phrases);
  // "what time is it there at 5pm" is a conversion, and "time" alone in "do I have time" is not the clock's.
  if (!TOPIC.test(rest) || phrases.some(({ hasClock }) => hasClock)) return undefined;
  if (
    /\b(?:have|got|need|want|a|any|my|this|that|for) (?:time|day|date)\b(?! zone| it| is)|^how(?:'?s| is) (?:the|my) day|^it'?s\b|^it is\b/i.test(
      rest,
    )
  )
    return undefined;

  const location =
    placeIn(rest.replace(/\b(?:for|at|of) /gi, '')) ??
    /^(?:current )?(\w+(?: \w+)?) time(?: now)$/i.exec(rest)?.[1];
  const words = rest
    .replace(location ?? '', ' ')
    .split(/[ ,.?!:]+/)
    .filter(Boolean);
  return words.every((word) => CLOCK_WORD.test(word)) ? [call('clock.now', { location })] : undefined;
}
