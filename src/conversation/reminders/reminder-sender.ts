import { Injectable } from '@nestjs/common';
import type { Wording } from '../../../config/sentences';
import { Clock } from '../../runtime/clock';
import { ReminderStore } from '../../skills/built-in/lists/reminder-store';
import type { Write } from '../../store/database';
import { Conversations } from '../conversations';
import type { Unavailable } from '../inbound-event';
import { lateReminderText, reminderText } from './reminder-text';

const LATE_AFTER_MS = 2000;

/** Puts a conversation's due reminders in its log, each in the transaction that marks it as fired. */
@Injectable()
export class ReminderSender {
  constructor(
    private readonly reminders: ReminderStore,
    private readonly conversations: Conversations,
    private readonly clock: Clock,
  ) {}

  /**
   * Sends the one that is longest overdue, if any. The list is read just before, because marking a reminder
   * that has meanwhile gone would fail the conversation's whole commit.
   */
  async sendNext(conversationId: string): Promise<Unavailable | 'sent' | 'none_due'> {
    // This waits its turn in the mailbox, so an erasure that came first is over before the list is read.
    const view = await this.conversations.view(conversationId);
    if ('kind' in view) return view;
    const now = this.clock.now();
    const reminder = await this.reminders.nextDue(conversationId, now);
    if (!reminder) return 'none_due';

    const late = now - reminder.due.at > LATE_AFTER_MS;
    const text: Wording = (sentences) =>
      late ? lateReminderText(reminder, now, view.timezone, sentences) : reminderText(reminder, sentences);
    const claim: Write = async (transaction) => {
      if (!(await this.reminders.markFired(transaction, reminder, now)))
        throw new Error('The reminder was removed, or sent by another instance, as it was being sent');
    };
    const failure = await this.conversations.notify(conversationId, text, claim, reminder.setBy?.speaker);
    return failure ?? 'sent';
  }
}
