import { withoutDecoration } from './emoji';
import { mentionedList, nameOf } from './list-phrases';
import { type LocalCall, ask } from './local-call';
import { anyOf, bare, pattern, trimMarks } from './phrasing';
import { planClock } from './plan-clock';
import { planHandover } from './plan-handover';
import { planDictated, planHint } from './plan-hint';
import { planListWrite } from './plan-list-write';
import { planMemory } from './plan-memory';
import { planRead } from './plan-read';
import { planReminder } from './plan-reminder';
import { planTimer, planTimerCheck } from './plan-timer';
import { planWeather } from './plan-weather';
import { timePhrases } from './time-phrases';

/** Longer text is prose, not a request. These bounds also cap the work that the patterns can do. */
const MAX_MESSAGE_CHARS = 1000;
const MAX_CLAUSE_CHARS = 400;
const MAX_CLAUSES = 12;
const MAX_CALLS = 20;

const JOINT =
  /[.!?;,]+ (?:and |then |but )*| (?:and then|and|then|but|also|plus|so) | (?=can you remind me to )/gi;
const STARTS_A_REQUEST = pattern`^${anyOf(`
  add, put, remove, delete, take, clear, empty, cross, tick, mark, check, cancel, remind, set, create, start, wake,
  read, show, tell, give, what, what'?s, how, how'?s, is, will, do i, should i, weather,
  the (?:weather|time), don'?t let, remember, forget`)}\b`;
/** In front of a write, these make it a condition, a question, a refusal or someone else's words. */
const HEDGE = pattern`\b(?:if|unless|when|whenever|once|never|said|says?|told|tells?|asked|wrote|typed?|
  example|suppose|imagine|pretend|
  maybe|should|did|why|how|whether)\b|^(?:don'?t|do not|stop)\b|
  \b(?:don'?t|do not|won'?t|not) (?:want|add|put|remove|delete|go|do)\b`;
/** Resolves the pronoun in "we're out of figs, so put them on the list". */
const RUN_OUT = pattern`^(?:i|we)(?:'?m|'?re| am| are|'ve run| ran| just ran)
  (?: all| almost| running)? (?:out of|low on)[ ]
  (?<item>[^,.;!?]{1,40}?)[,.;!]? (?:(?:so|please|can you|could you|will you|would you) ){0,3}
  (?<verb>add|put) (?:it|that|them|those|some|more) `;
/** Resolves the pronoun in "got the figs, tick them off the list". */
const GOT = pattern`^(?:(?:i|we)(?:'?ve)? )?(?:just )?(?:got|bought) (?:the |some )?(?<item>[^,.;!?]{1,40}?)[,.;!]?[ ]
  (?:(?:so|please|can you|you can) ){0,2}(?<verb>tick|cross|check|take|remove) (?:it|that|them|those) `;
const RETRACTION = pattern`\b(?:never ?mind|nvm|just kidding|jk|
  (?<! to )(?:scratch|forget|cancel) (?:that|it)|(?:actually|wait|no),? (?:no|don'?t|do not)|
  not really)[ .!]*$`;

/**
 * Plans calls to the built-in skills from English phrasing, with no model. It gives none for anything else, and
 * plans a write only for a clause that begins by asking for it.
 */
export function planLocally(
  text: string,
  { agentName, lastList }: { agentName?: string; lastList?: string | undefined } = {},
): LocalCall[] {
  const tidied = tidy(text, agentName);
  if (tidied.length > MAX_MESSAGE_CHARS || RETRACTION.test(tidied)) return [];
  const message = RUN_OUT.test(tidied)
    ? tidied.replace(RUN_OUT, '$<verb> $<item> ').replace(/\b(?:the|my|our) list\b/i, 'the shopping list')
    : tidied.replace(GOT, '$<verb> $<item> ');
  const list = onlyList(message);

  const calls: LocalCall[] = [];
  let hedged = false;
  for (const clause of clausesOf(message, list)) {
    const writes = planWrite(clause, list);
    const planned = writes ? (hedged ? [] : writes) : (planQuestion(clause) ?? []);
    if (!writes && HEDGE.test(bare(clause)) && (planned.length === 0 || /\b(?:if|did)\b/i.test(clause)))
      hedged = true;
    calls.push(...planned);
  }
  if (calls.length === 0) calls.push(...planHint(trimMarks(message), bare(message), lastList));
  const distinct = [...new Map(calls.map((each) => [JSON.stringify(each), each])).values()];
  return distinct.length > MAX_CALLS
    ? [ask((sentences) => sentences.say('ask_fewer_items', { limit: MAX_CALLS }))]
    : distinct;
}

function planWrite(clause: string, list: string | undefined): LocalCall[] | undefined {
  if (clause.length > MAX_CLAUSE_CHARS) return undefined;
  const text = bare(clause);
  return (
    planMemory(clause) ??
    planReminder(text) ??
    planListWrite(text, list) ??
    planDictated(text) ??
    planTimer(text) ??
    planHandover(text)
  );
}

function planQuestion(clause: string): LocalCall[] | undefined {
  if (clause.length > MAX_CLAUSE_CHARS) return undefined;
  const text = bare(clause);
  return planTimerCheck(text) ?? planRead(text) ?? planWeather(text) ?? planClock(text);
}

/** Cuts only in front of words that are a request by themselves, so that "eggs and milk" stays together. */
function clausesOf(message: string, list: string | undefined): string[] {
  const cuts = [...message.matchAll(JOINT)]
    .map(({ 0: joint, index }) => ({ end: index, next: index + joint.length }))
    .filter(({ next }) => STARTS_A_REQUEST.test(bare(message.slice(next, next + MAX_CLAUSE_CHARS))));
  if (cuts.length >= MAX_CLAUSES) return [];

  const clauses: string[] = [];
  let stop = message.length;
  for (const { end, next } of cuts.toReversed()) {
    const clause = message.slice(next, stop);
    if (!(planWrite(clause, list) ?? planQuestion(clause)) || belongsWith(message.slice(0, end), clause))
      continue;
    clauses.unshift(clause);
    stop = end;
  }
  return [message.slice(0, stop), ...clauses];
}

/** "At five, remind me…", "In Oslo, what's the weather" and "…at ten, remind me" are each one request. */
function belongsWith(before: string, clause: string): boolean {
  if (/^(?:remind me|set a reminder)(?: (?:of|about|for) (?:it|that|this))?$/i.test(bare(clause)))
    return true;
  const opening = bare(before);
  const [time] = timePhrases(opening);
  return (
    (time?.start === 0 && time.end === opening.length) ||
    /^(?:in|on|to|from) (?:\S+ ){0,4}\S+$/i.test(opening)
  );
}

/** The list that the message mentions, unless it mentions two different ones. */
function onlyList(message: string): string | undefined {
  const first = mentionedList(message);
  const second = first && mentionedList(message.replace(first, ''));
  return second && nameOf(second) !== nameOf(first) ? undefined : first;
}

/** Normalises quotes and white space, and drops decorative emoji and an opening "hey Pip". */
export function tidy(text: string, agentName: string | undefined): string {
  const plain = withoutDecoration(text)
    .replace(/[‘’`]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/…/g, '.')
    .replace(/\s+/g, (space) => (space.includes('\n') ? ', ' : ' '))
    .trim();
  const [greeting = ''] = /^(?:(?:hey|hi|hello|ok|okay|yo)[ ,]+)?@?/i.exec(plain) ?? [];
  const end = greeting.length + (agentName?.length ?? 0);
  const named = plain.slice(greeting.length, end).toLowerCase() === agentName?.toLowerCase();
  return named && /^[ ,:!.-]/.test(plain.slice(end)) ? plain.slice(end + 1).trim() : plain;
}
