import { Duration } from 'luxon';
import { REMINDERS } from '../../skills/built-in/lists/list-name';
import type { Reminder } from '../../skills/built-in/lists/list-store';
import { nextOccurrence } from '../../skills/built-in/time/recurrence';
import { describeDue } from '../../skills/built-in/time/resolve-when';

const UNITS = ['days', 'hours', 'minutes', 'seconds'] as const;

export function reminderText({ item, list }: Reminder): string {
  return list === REMINDERS ? `Reminder: ${item}` : `Reminder from the ${list} list: ${item}`;
}

/** One text stands for every occurrence that was missed. */
export function lateReminderText(reminder: Reminder, nowMs: number, timezone: string): string {
  const { at, recurrence } = reminder.due;
  const due = describeDue({ at }, { nowMs, timezone });
  const again = recurrence && nextOccurrence(recurrence, at) <= nowMs ? ', and again since' : '';
  return `${reminderText(reminder)} (${roughly(nowMs - at)} late: it was due on ${due}${again})`;
}

function roughly(durationMs: number): string {
  const duration = Duration.fromMillis(durationMs).shiftTo(...UNITS);
  const unit = UNITS.find((candidate) => duration.get(candidate) >= 1) ?? 'seconds';
  return Duration.fromObject({ [unit]: Math.floor(duration.get(unit)) }, { locale: 'en' }).toHuman();
}
