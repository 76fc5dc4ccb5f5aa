import { misspeltTimes } from './misspelt-time';
import { type LocalCall, ask, call } from './local-call';
import { anyOf, bare, isVague, pattern, trimMarks, unquote } from './phrasing';
import { type TimePhrase, takeUnclearTime, timePhrases, withoutPhrases } from './time-phrases';

const MAKE = anyOf(`
    set(?: up)?, setup, make, create, add, schedule, put(?: in)?, give, send, leave, open(?: up)?, start,
    place, get, have, (?:i|we)(?: need| want|'?d like| would like| will need|'ll need),
    (?:can|could|may) i (?:have|get|set(?: up)?|make|add|create), (?:how|what) about(?= an?\\b), need`);
const REQUEST = pattern`^(?:
  remind(?: me| us|(?= (?:to|about|that|the|my|at|on|in|for) ))|
  (?:${MAKE} (?:me |us |myself )?(?:up )?(?:an? |another |the (?!reminders)|one )?
  (?:(?<often>daily|weekly|monthly|yearly|hourly)|new|quick|recurring|repeating|calendar|event)? ?|new |
  an? (?=reminder (?:to|for|at|on|in|about|tomorrow|tonight|every|with|saying|called) ))
  reminders?(?: notification| alert| alarm)?(?: set(?: up)?| made)?(?: for me| for us| for myself)?
  (?: to remind me)?|
  reminder(?= (?:to|about|for|at|in|tomorrow|tonight) |:)|
  (?:i (?:need|want|have|would like) to |i'?d like to |can i |could i )?
  (?:be|get) (?:reminded|notified(?= (?:to|about) ))|
  (?:don'?t|do not) (?:let me forget|forget to remind me)|make sure i (?:remember|don'?t forget)(?= to )|
  (?:set(?: up)?|add|create) an? (?:notification|alert)(?= for me to | to remind me)
  (?: for me| to remind me)?|
  (?<timed>(?:notify|alert|ping|nudge|warn|tell|buzz|text|message) me|let me know|
  (?:give|send) me an? (?:nudge|ping|shout|buzz|heads[ -]up)|(?:don'?t|do not) forget(?= to ))
  )\b[ ,:]*`;
/** The request comes last: "I have a meeting at ten, please remind me". */
const CLOSING_REQUEST = pattern`[ ,.]+(?:(?:so|and|please|can you|could you|will you) ){0,3}
  (?:remind me|set a reminder|i need (?:a reminder|to be reminded))(?: (?:of|about|for))?(?: it| that| this)?$`;
/** Asks to be told something now: "remind me what her name is". */
const RECALL = pattern`^(?:again,? )?(?:(?:of|about) )?(?:what|what's|whats|who|whom|whose|which|where|why|
  how|whether|
  when(?! (?:i|it|we) (?:get|am|arrive|leave)\b)|if|is|are|was|do (?:i|we|you)|does|did|
  (?:the|those|all(?: the)?|my) (?:things?|items|tasks|reminders)|everything)\b|
  \b(?:on|of|about) my (?:[\w-]+ ){0,2}list$`;
const LEAD_IN =
  /^(?:(?:to|on|in) my calendar(?: to| for| about)?|to|that|about|of|for|on|regarding|saying|as|so)(?:[ ,:]+|$)/i;
/** Says that the reminder's own words come next. */
const LABEL = pattern`^(?:(?:with|and) (?:the |a |this )?(?:contents?|text|message|title|name|note|words?|label|subject|description)
  (?: of| is| being| saying)?|(?:(?:that|which|and it|it) )?(?:says|reads|should say)|to say(?=:| ")|called|named|titled|
  entitled|labell?ed)[ ,:]+`;
const OCCASION =
  /\b(?:meeting|appointment|event|birthday|anniversary|party|deadline|class|lunch|dinner|call|interview|exam|test)\b/i;
/** In "move the 3pm meeting to Friday", neither time is the reminder's. */
const RESCHEDULING = /\b(?:move|reschedule|postpone|push|shift|change)\b.* to $/i;
/** In "cancel the 7pm booking", the time says which booking. */
const NAMES_A_THING = /\b(?:the|an?|my|our|his|her|their) $/i;
const DOUBT =
  /^(?:what|who|why|how|when|where|did|do|does|is|are|was|if)\b|\b(?:not|never|no|you|they|he|she)\b|n'?t\b/i;

export function planReminder(clause: string): LocalCall[] | undefined {
  const [opening] = timePhrases(clause);
  const before = opening?.start === 0 ? opening : undefined;
  const text = before ? bare(clause.slice(before.end)) : clause;
  const request = REQUEST.exec(text);
  if (!request) return planClosingRequest(clause);

  const said = text.slice(request[0].length);
  const body = before ? said : unquote(said);
  const { phrases, left } = withMisspelt(body, chooseTime(body, before), before);
  // In "at 8 to take the pills after dinner", the hour has been given and the rest is the task.
  const exact = [before, ...phrases].some(
    (phrase) => phrase?.hasClock === true || /^in /i.test(phrase?.words ?? ''),
  );
  const { rest, unclear } = RECALL.test(left) ? { rest: left } : takeUnclearTime(left, !exact);
  // "later" adds nothing to "tomorrow", and alone it is a request for a reminder with no subject.
  const addsNothing =
    /^(?:later|soon|sometime)/i.test(unclear ?? '') &&
    (phrases.length > 0 || isVague(rest.replace(LEAD_IN, '')));
  const when = [
    request.groups?.often,
    before?.words,
    ...phrases.map(({ words }) => words),
    addsNothing ? '' : unclear,
  ]
    .filter(Boolean)
    .join(' ');
  if (RECALL.test(rest)) return undefined;
  // "tell me" is a reminder only with a time and something to do.
  const subject = /^(?:tell|let)/i.test(request[0]) ? /^to /i : /^(?:to|about|of) |^$/i;
  if (request.groups?.timed && !(when && subject.test(rest))) return undefined;
  // "remind me of my password" wants an answer; "remind me of the meeting" wants a reminder.
  const recalls =
    /^remind /i.test(request[0]) &&
    !/^(?:to|that|about|i|later|again$|of (?:this|that|it|something))\b/i.test(rest) &&
    rest !== '';
  if (recalls && !when && !OCCASION.test(rest)) return undefined;
  if (asksForTwo(body)) return [ask('ask_one_reminder')];
  return [reminder(rest.replace(LABEL.test(rest) ? LABEL : LEAD_IN, ''), when)];
}

function planClosingRequest(clause: string): LocalCall[] | undefined {
  const request = CLOSING_REQUEST.exec(clause);
  const subject = clause.slice(0, request?.index ?? 0);
  if (!request || DOUBT.test(subject)) return undefined;
  const { phrases, left } = withMisspelt(subject, timePhrases(subject));
  if (phrases.length === 0 && !/^i (?:have|need) to /i.test(subject)) return undefined;
  const item = left.replace(/^(?:i|we) (?:have|need)(?: got)?(?: to)? |^there(?: is|'s) /i, '');
  return [reminder(item, phrases.map(({ words }) => words).join(' '))];
}

/**
 * The time is at the start or the end. Another phrase joins it only to supply a missing day or hour, so that
 * in "tomorrow to book a table for Friday" the Friday stays in the item.
 */
function chooseTime(body: string, before: TimePhrase | undefined): TimePhrase[] {
  const phrases = ownTimes(body);
  const main =
    before ??
    phrases.find(({ start }) => start === 0 && !/^(?:of|about) /i.test(body)) ??
    phrases.find(({ end }) => end === body.length) ??
    phrases.find(
      ({ start, hasClock, words }) => start === 0 || hasClock || /^(?:in|on|every) |^tom|^toni/i.test(words),
    );
  if (!main) return [];
  const partner = phrases.findLast(
    (other) =>
      other !== main &&
      !NAMES_A_THING.test(body.slice(0, other.start)) &&
      other.hasDay !== main.hasDay &&
      other.hasClock !== main.hasClock &&
      !/^in /i.test(main.words),
  );
  return phrases.filter((phrase) => phrase === main || phrase === partner);
}

/** Takes the times out of the text, and with them a misspelt one that gives the day or hour which they lack. */
function withMisspelt(
  text: string,
  phrases: readonly TimePhrase[],
  before?: TimePhrase,
): { phrases: TimePhrase[]; left: string } {
  const known = before ? [before, ...phrases] : phrases;
  const left = withoutPhrases(text, phrases);
  const misspelt = misspeltTimes(left)
    .filter(({ hasDay }) => !known.some((other) => (hasDay ? other.hasDay : other.hasClock)))
    .slice(-1);
  return { phrases: [...phrases, ...misspelt], left: withoutPhrases(left, misspelt) };
}

function ownTimes(body: string): TimePhrase[] {
  // A time inside quotation marks is part of the words to be reminded of.
  const phrases = timePhrases(body.replace(/"[^"]+"/g, (quoted) => '"'.repeat(quoted.length)));
  const target = phrases.find(({ start }) => RESCHEDULING.test(body.slice(0, start)));
  if (!target) return phrases;
  const verb = body.slice(0, target.start).search(RESCHEDULING);
  return phrases.filter(({ start }) => start < verb || start > target.start);
}

/** "at 5 to call Bo and at 6 to call Al": one reminder for both would lose a time. */
function asksForTwo(body: string): boolean {
  const [first, second] = ownTimes(body).filter(({ hasClock }) => hasClock);
  return first !== undefined && second !== undefined && /\band\b/i.test(body.slice(first.end, second.start));
}

function reminder(words: string, when: string): LocalCall {
  const item = unquote(trimMarks(words.replace(/(?:^| )(?:later|again|soon)$/i, '')));
  if (isVague(item) && !when) return ask('ask_reminder', 'subject', [call('reminders.add_item')]);
  // "remind me in ten minutes" is complete without a subject.
  return call('reminders.add_item', { item: item || 'reminder', list: when ? undefined : 'reminders', when });
}
