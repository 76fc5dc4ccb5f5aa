import { Injectable } from '@nestjs/common';
import type { InlineKeyboardMarkup, Message } from 'grammy/types';
import { ENGLISH } from '../../../config/sentences';
import { bubbleNumber } from '../../conversation/delivery/pending-bubbles';
import { LogTail } from '../../conversation/log/log-tail';
import { Clock } from '../../runtime/clock';
import { RecentMap } from '../../runtime/recent-map';

const MAX_CONVERSATIONS = 10_000;
const MAX_BUBBLES_SEARCHED = 50;
/** Telegram dates a message to the second. */
const LATE_AFTER_MS = 2000;

/** The default labels are for a question from an instance of an earlier release, which sends none. */
export function buttonsFor(
  approvalId: string,
  labels = { yes: ENGLISH.say('button_yes'), no: ENGLISH.say('button_no') },
): InlineKeyboardMarkup {
  const answers = ['yes', 'no'] as const;
  return {
    inline_keyboard: [
      answers.map((answer) => ({ text: labels[answer], callback_data: `${answer}:${approvalId}` })),
    ],
  };
}

export function readButton(data = ''): { approve: boolean; approvalId: string } | undefined {
  const [, answer, approvalId] = /^(yes|no):([\w-]+)$/.exec(data) ?? [];
  return approvalId ? { approve: answer === 'yes', approvalId } : undefined;
}

/** Updates can come late, and a "yes" that was written before its question was shown must approve nothing. */
@Injectable()
export class ShownQuestions {
  private readonly latest = new RecentMap<string, { bubbleId: string; chat: number; messageId: number }>(
    MAX_CONVERSATIONS,
  );

  constructor(
    private readonly tail: LogTail,
    private readonly clock: Clock,
  ) {}

  shown(conversationId: string, bubbleId: string, chat: number, messageId: number): void {
    this.latest.set(conversationId, { bubbleId, chat, messageId });
  }

  /** Called on becoming the leader, because another instance may have asked newer questions meanwhile. */
  forget(): void {
    this.latest.clear();
  }

  /** The last bubble that the writer can have read: by the chat's order, or after a restart by the time. */
  async readThrough(
    conversationId: string,
    { chat, message_id, date }: Message,
  ): Promise<number | undefined> {
    const question = this.latest.get(conversationId);
    if (question?.chat === chat.id)
      return message_id < question.messageId ? bubbleNumber(question.bubbleId) - 1 : undefined;
    if (this.clock.now() - date * 1000 < LATE_AFTER_MS) return undefined;
    const bubbles = await this.tail.last(conversationId, ['bubble'], MAX_BUBBLES_SEARCHED);
    return bubbleNumber(bubbles.find(({ at }) => at < (date + 1) * 1000)?.bubble_id ?? 'b_0');
  }
}
