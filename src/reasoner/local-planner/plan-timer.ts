import { type LocalCall, ask, call } from './local-call';
import { anyOf, pattern, trimMarks, unquote } from './phrasing';
import { lengthIn, timePhrases, withoutPhrases } from './time-phrases';

const SET = `${anyOf(`
  set(?: up)?, start, make, create, add, put(?: on)?, run, (?:give|set) me, (?:i|we) (?:need|want), i'?d like,
  (?:can|could) i (?:have|get|set)`)} `;
const TIMER = pattern`^(?<verb>${SET})?(?:(?:an?|the|my|another)(?: new)? (?!hour))?
  (?<before>.{1,40} )??(?:timer|countdown)\b(?<after>.*)$`;
const ALARM = pattern`^(?:(?<wake>wake (?:me|us)(?: up)?)|
  (?<verb>${SET})?(?:(?:an?|the|my|another) )?(?<before>\d\S*(?: ?[ap]m)? )?alarm)\b(?<after>.*)$`;
const NAME = pattern`(?!(?:an?|the|my|this|that|is|no|not|to|on|off|of|for|and|in)\b)[a-z]+`.source;
const NAME_BEFORE = pattern`^(?:${NAME}(?: ${NAME})?)?$`;
const NAME_AFTER = pattern`^(?:(?:for|called|named|labell?ed) (?:the |my )?
  (?<name>"[^"]+"|${NAME}(?: ${NAME})?)|to (?<task>[a-z].+))?$`;
const CANCEL = pattern`^(?:cancel|stop|delete|remove|clear) (?:the |my |that )?
  (?<item>(?:${NAME} )?timer|alarm)$`;
const CHECK = pattern`^(?:how (?:long|much(?: time| longer)?)(?: is| do i have)?(?: left)? (?:on|until)|
  check|show(?: me)?) (?:the |my )?(?:\w+ )?(?:timer|alarm)s?$|
  ^(?:what|which|any) (?:timer|alarm)s(?: do i have| are)?(?: set| running)?$`;
/** An hour that could be in the morning or the evening. */
const BARE_HOUR = pattern`^(?!.*(?:\d ?[ap]\.?m?\b|\b[ap]\.?m\b|morning|noon|evening|night|\b(?:0\d|1[3-9]|2\d)[:.h]\d))`;

/** Timers and alarms are stored as reminders. */
export function planTimer(clause: string): LocalCall[] | undefined {
  const cancelled = CANCEL.exec(clause)?.groups?.item;
  if (cancelled) return [call('reminders.remove_item', { item: cancelled, list: 'reminders' })];
  return timer(clause) ?? alarm(clause);
}

export function planTimerCheck(clause: string): LocalCall[] | undefined {
  return CHECK.test(clause) ? [call('reminders.read_items', { list: 'reminders' })] : undefined;
}

function timer(clause: string): LocalCall[] | undefined {
  const said = TIMER.exec(clause.replace(/(?<=\w)-(?=sec|min|hour|hr)/gi, ' '))?.groups;
  if (!said) return undefined;
  const [before, after] = [said.before ?? '', trimMarks(said.after ?? '').replace(/^on\b ?/i, '')];
  const length = lengthIn(before) ?? lengthIn(after);
  const clock = length ? undefined : timePhrases(after.replace(/^for /i, 'at ')).find(isPlainClock);
  const words = length ?? clock?.words.replace(/^at /i, '');
  const without = (text: string): string =>
    trimMarks(words ? text.replace(words, '§').replace(/(?:\b(?:for|of|to|in|at) )?§/i, '') : text);

  const [first, rest] = [without(before), without(after).replace(/^for [\d.]+$/i, '')];
  const named = NAME_AFTER.exec(rest)?.groups;
  if (!named || !NAME_BEFORE.test(first)) return undefined;
  // With no verb, only "5 minute timer" and "timer for 5 minutes" ask for one.
  if (!said.verb && first !== '' && !(length && before.startsWith(length))) return undefined;
  const item = named.task ?? `${unquote(named.name ?? first)} timer`.trim();
  if (words) return [call('reminders.add_item', { item, when: clock?.words ?? `in ${words}` })];
  return [ask('ask_timer_length', 'length', [call('reminders.add_item', { item })])];
}

/** "A timer for 10" does not mean ten o'clock. */
function isPlainClock({ words, hasClock }: { words: string; hasClock: boolean }): boolean {
  return hasClock && !BARE_HOUR.test(words);
}

function alarm(clause: string): LocalCall[] | undefined {
  const said = ALARM.exec(clause)?.groups;
  if (!said) return undefined;
  const text = trimMarks(`${said.before ? `at ${said.before}` : ''}${said.after ?? ''}`)
    .replace(/ +/g, ' ')
    .replace(/\bfor (?=\d[\d:.]*(?:$| (?:to|on|tom|every))|[a-z]+$)(?!tom|toni|\w+day)/i, 'at ');
  const phrases = timePhrases(text);
  const named = NAME_AFTER.exec(withoutPhrases(text, phrases))?.groups;
  if (!named) return undefined;
  const item = named.task ?? (said.wake ? 'wake up' : `${unquote(named.name ?? '')} alarm`.trim());
  const length = phrases.length === 1 ? lengthIn(text) : undefined;
  const when = phrases.map(({ words }) => (words === length ? `in ${words}` : words)).join(' ');
  const set = [call('reminders.add_item', { item, when })];

  if (length) return set;
  if (!phrases.some(({ hasClock }) => hasClock) || !/\d|\bat |noon|midnight/i.test(when))
    return [ask('ask_alarm_time', 'alarm', set)];
  return alarmAt(item, when, said.wake !== undefined);
}

/** The skill reads "tomorrow at 6" as 6 p.m. So a wake-up call is set for the morning, and any other alarm is asked about. */
export function alarmAt(item: string, when: string, wakes: boolean): LocalCall[] {
  const set = (time: string): LocalCall[] => [call('reminders.add_item', { item, when: time })];
  if (!BARE_HOUR.test(when) || lengthIn(when)) return set(when);
  return wakes ? set(`${when} in the morning`) : [ask('ask_am_or_pm', 'half', set(when))];
}
