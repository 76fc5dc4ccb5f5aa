import { Injectable } from '@nestjs/common';
import type { CallbackQuery, MaybeInaccessibleMessage, Message, Update } from 'grammy/types';
import { ServerSettings } from '../../../config/settings/server';
import { TelegramSettings } from '../../../config/settings/telegram';
import { Conversations } from '../../conversation/conversations';
import {
  type InboundMessage,
  type PostResult,
  type Unavailable,
  isOverload,
} from '../../conversation/inbound-event';
import { LogTail } from '../../conversation/log/log-tail';
import { shorten } from '../../runtime/shorten';
import { conversationIdOf } from './address';
import { BotApi, type Me } from './bot-api';
import { MovedGroups } from './moved-groups';
import { ShownQuestions, readButton } from './questions';
import { readMessage } from './read-message';
import { Strangers } from './strangers';

const GREETING = 'Hi! Tell me what you need. Say "stop", or send /stop, to stop me at any time.';
const TOO_BUSY =
  "I can't keep up just now, so I haven't acted on what you last wrote. Please send it again in a minute.";
const NOT_YOURS = 'Only the person who asked can answer this.';
const CLOSED = 'That question is no longer open.';
/** Both planners read this as a correction, and a "stop" after it is still a stop. */
const CORRECTION = 'Actually, ';
const MAX_MESSAGES_SEARCHED = 100;
/** An edit of a message that is not in the log counts only this soon after the message. */
const UNKNOWN_EDIT_WITHIN_S = 600;

/** Takes each update to its conversation. It waits for the database, and never for a call to Telegram. */
@Injectable()
export class Updates {
  constructor(
    private readonly conversations: Conversations,
    private readonly tail: LogTail,
    private readonly bot: BotApi,
    private readonly groups: MovedGroups,
    private readonly questions: ShownQuestions,
    private readonly strangers: Strangers,
    private readonly settings: TelegramSettings,
    private readonly server: ServerSettings,
  ) {}

  /** It is safe to take an update again. @returns why it was not stored, if it was not. */
  async take(update: Update, me: Me, signal: AbortSignal): Promise<Unavailable | undefined> {
    if (update.callback_query) return this.press(update.callback_query, signal);
    const message = update.message ?? update.edited_message;
    if (!message) return undefined;
    const { chat, migrate_to_chat_id: movedTo, migrate_from_chat_id: movedFrom } = message;
    if (movedTo ?? movedFrom) await this.groups.moved(movedFrom ?? chat.id, movedTo ?? chat.id);
    const said = readMessage(message, me);
    if (!said) return undefined;

    const { sender, command, ...fields } = said;
    const { conversationId, allowed } = await this.placeOf(message, sender);
    if (!allowed) {
      if (said.addressed || command === 'start')
        void this.strangers.tell(sender, { chat: chat.id, topic: topicOf(message) }, signal);
      return undefined;
    }
    const id = `${message.message_id}.${update.update_id}`;
    const speaker = `telegram:${sender}`;
    const event = { type: 'message', id, speaker, ...fields } as const;
    const taken = update.message ? event : await this.correction(conversationId, event, message);
    if (!taken) return undefined;
    if (command === 'stop')
      return unavailable(await this.conversations.post(conversationId, { type: 'cancel', id, speaker }));
    if (command === 'start') return this.answerWith(GREETING, conversationId, { ...event, addressed: true });
    const readThrough = await this.questions.readThrough(conversationId, message);
    return this.post(conversationId, { ...taken, readThrough });
  }

  /** Over a limit, a message is logged and its writer is told. Waiting for room would hold up a "stop" behind it. */
  private async post(conversationId: string, message: InboundMessage): Promise<Unavailable | undefined> {
    const { maxTextChars } = this.server;
    if (Array.from(message.text).length > maxTextChars) {
      const notice = `That message is too long for me. Please send it in parts of at most ${maxTextChars} characters.`;
      return this.answerWith(notice, conversationId, {
        ...message,
        text: shorten(message.text, maxTextChars),
      });
    }
    const result = await this.conversations.post(conversationId, message);
    const noRoom =
      result.kind === 'unavailable'
        ? isOverload(result)
        : result.kind === 'rate_limited' || result.acknowledgement.receipt.disposition === 'overflow';
    return noRoom ? this.answerWith(TOO_BUSY, conversationId, message) : unavailable(result);
  }

  /** Logs the message and answers it with a fixed notice, in place of a turn. */
  private async answerWith(
    notice: string,
    conversationId: string,
    message: InboundMessage,
  ): Promise<Unavailable | undefined> {
    const unreadable = { notice, once: notice === TOO_BUSY };
    return unavailable(await this.conversations.post(conversationId, { ...message, unreadable }));
  }

  /** Telegram also reports edits that change no word, such as a live location that moves. Those ask for nothing. */
  private async correction(
    conversationId: string,
    edit: InboundMessage,
    { message_id, date, edit_date = date }: Message,
  ): Promise<InboundMessage | undefined> {
    const recent = await this.tail.last(conversationId, ['message'], MAX_MESSAGES_SEARCHED);
    const before = recent.find(({ id }) => id.startsWith(`${message_id}.`))?.text;
    const text = CORRECTION + edit.text;
    const changed =
      before === undefined
        ? edit_date - date < UNKNOWN_EDIT_WITHIN_S
        : before !== edit.text && before !== text;
    return changed && edit.text ? { ...edit, text, replyTo: edit.replyTo ?? before } : undefined;
  }

  private async press(query: CallbackQuery, signal: AbortSignal): Promise<Unavailable | undefined> {
    const text = await this.answerApproval(query, signal);
    if (typeof text !== 'string') return text;
    void this.bot.call((api, over) => api.answerCallbackQuery(query.id, { text }, over), signal);
    return undefined;
  }

  /** @returns what to show the person who pressed. */
  private async answerApproval(
    { from, message, data }: CallbackQuery,
    signal: AbortSignal,
  ): Promise<Unavailable | string> {
    const button = readButton(data);
    if (!button || !message) return CLOSED;
    const { conversationId, allowed } = await this.placeOf(message, from.id);
    if (!allowed) return NOT_YOURS;

    const { approvalId, approve } = button;
    const answer = { approve, speaker: `telegram:${from.id}`, admin: false };
    const result = await this.conversations.answerApproval(conversationId, approvalId, answer);
    if (result.kind === 'unavailable') return result;
    if (result.kind === 'forbidden') return NOT_YOURS;
    const noButtons = { reply_markup: { inline_keyboard: [] } };
    void this.bot.call(
      (api, over) => api.editMessageReplyMarkup(message.chat.id, message.message_id, noButtons, over),
      signal,
    );
    return result.kind !== 'answered' ? CLOSED : approve ? 'Approved.' : 'Declined.';
  }

  private async placeOf(
    message: MaybeInaccessibleMessage,
    sender: number,
  ): Promise<{ conversationId: string; allowed: boolean }> {
    const chat = await this.groups.firstId(message.chat.id);
    const allowed = ['*', sender, chat, message.chat.id].some((id) =>
      this.settings.allow?.includes(String(id)),
    );
    return { conversationId: conversationIdOf({ chat, topic: topicOf(message) }), allowed };
  }
}

/** Outside a forum, a chain of replies has a thread id too. */
function topicOf({ is_topic_message, message_thread_id }: Partial<Message>): number | undefined {
  return is_topic_message ? message_thread_id : undefined;
}

function unavailable(result: PostResult): Unavailable | undefined {
  return result.kind === 'unavailable' ? result : undefined;
}
