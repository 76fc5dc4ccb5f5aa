import { Duration } from 'luxon';
import type { Sentences } from '../../../config/sentences';
import type { Reminder } from '../../skills/built-in/lists/list-item';
import { REMINDERS, shownName } from '../../skills/built-in/lists/list-name';
import { nextOccurrence } from '../../skills/built-in/time/recurrence';
import { describeDue } from '../../skills/built-in/time/resolve-when';

const UNITS = ['days', 'hours', 'minutes', 'seconds'] as const;

export function reminderText({ item, list, setBy }: Reminder, sentences: Sentences): string {
  const key = list === REMINDERS ? 'reminder' : 'reminder_from_list';
  const values = { item, list: shownName(list, sentences) };
  return setBy?.name
    ? sentences.say(`${key}_for`, { ...values, name: setBy.name })
    : sentences.say(key, values);
}

/** One text stands for every occurrence that was missed. */
export function lateReminderText(
  reminder: Reminder,
  nowMs: number,
  timezone: string,
  sentences: Sentences,
): string {
  const { at, recurrence } = reminder.due;
  const again = recurrence && nextOccurrence(recurrence, at) <= nowMs;
  return sentences.say(again ? 'reminder_late_again' : 'reminder_late', {
    reminder: reminderText(reminder, sentences),
    delay: roughly(nowMs - at, sentences),
    due: describeDue({ at }, { nowMs, timezone, sentences }),
  });
}

function roughly(durationMs: number, { locale }: Sentences): string {
  const duration = Duration.fromMillis(durationMs).shiftTo(...UNITS);
  const unit = UNITS.find((candidate) => duration.get(candidate) >= 1) ?? 'seconds';
  return Duration.fromObject({ [unit]: Math.floor(duration.get(unit)) }, { locale }).toHuman();
}
