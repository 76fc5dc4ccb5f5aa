import { Injectable } from '@nestjs/common';
import type { CallbackQuery, MaybeInaccessibleMessage, Message, Update } from 'grammy/types';
import type { SentenceKey } from '../../../config/sentences';
import { ServerSettings } from '../../../config/settings/server';
import { TelegramSettings } from '../../../config/settings/telegram';
import { sentencesOf } from '../../agent/profile';
import { Profiles } from '../../agent/profiles';
import { Conversations } from '../../conversation/conversations';
import {
  type InboundMessage,
  type PostResult,
  type Unavailable,
  isOverload,
  unreadable,
} from '../../conversation/inbound-event';
import { LogTail } from '../../conversation/log/log-tail';
import { shorten } from '../../runtime/shorten';
import { conversationIdOf } from './address';
import { BotApi, type Me } from './bot-api';
import { MovedGroups } from './moved-groups';
import { ShownQuestions, readButton } from './questions';
import { readMessage } from './read-message';
import { Strangers } from './strangers';

/** Both planners read this as a correction, and a "stop" after it is still a stop. */
const CORRECTION = 'Actually, ';
const MAX_MESSAGES_SEARCHED = 100;
/** An edit of a message that is not in the log counts only this soon after the message. */
const UNKNOWN_EDIT_WITHIN_S = 600;

interface Place {
  readonly conversationId: string;
  readonly allowed: boolean;
}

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
    private readonly profiles: Profiles,
    private readonly settings: TelegramSettings,
    private readonly server: ServerSettings,
  ) {}

  /** It is safe to take an update again. It was not stored if the result is `unavailable`. */
  async take(update: Update, me: Me, signal: AbortSignal): Promise<PostResult | undefined> {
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
    if (command === 'stop') return this.conversations.post(conversationId, { type: 'cancel', id, speaker });
    if (command === 'start') {
      const notice = unreadable('telegram_start', false);
      return this.conversations.post(conversationId, { ...event, addressed: true, unreadable: notice });
    }
    const readThrough = await this.questions.readThrough(conversationId, message);
    return this.post(conversationId, { ...taken, readThrough });
  }

  /** Over a limit, a message is logged and its writer is told. Waiting for room would hold up a "stop" behind it. */
  private async post(conversationId: string, message: InboundMessage): Promise<PostResult> {
    const { maxTextChars } = this.server;
    if (Array.from(message.text).length > maxTextChars) {
      return this.conversations.post(conversationId, {
        ...message,
        text: shorten(message.text, maxTextChars),
        unreadable: unreadable('too_long', false, { limit: maxTextChars }),
      });
    }
    const result = await this.conversations.post(conversationId, message);
    const noRoom =
      result.kind === 'unavailable'
        ? isOverload(result)
        : result.kind === 'rate_limited' || result.acknowledgement.receipt.disposition === 'overflow';
    if (!noRoom) return result;
    return this.conversations.post(conversationId, { ...message, unreadable: unreadable('too_busy', true) });
  }

  /** Telegram also reports edits that change no word, such as a live location that moves. Those are ignored. */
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
    const { message, from } = query;
    const place = message && (await this.placeOf(message, from.id));
    const key = await this.answerApproval(query, place, signal);
    if (typeof key !== 'string') return key;
    const sentences = place?.allowed
      ? await this.conversations.sentencesFor(place.conversationId, `telegram:${from.id}`)
      : sentencesOf(this.profiles.base);
    const text = sentences.say(key);
    void this.bot.call((api, over) => api.answerCallbackQuery(query.id, { text }, over), signal);
    return undefined;
  }

  /** @returns what to show the person who pressed. */
  private async answerApproval(
    { from, message, data }: CallbackQuery,
    place: Place | undefined,
    signal: AbortSignal,
  ): Promise<Unavailable | SentenceKey> {
    const button = readButton(data);
    if (!button || !message || !place) return 'button_closed';
    const { conversationId, allowed } = place;
    if (!allowed) return 'button_not_yours';

    const { approvalId, approve } = button;
    const answer = { approve, speaker: `telegram:${from.id}`, admin: false };
    const result = await this.conversations.answerApproval(conversationId, approvalId, answer);
    if (result.kind === 'unavailable') return result;
    if (result.kind === 'forbidden') return 'button_not_yours';
    const noButtons = { reply_markup: { inline_keyboard: [] } };
    void this.bot.call(
      (api, over) => api.editMessageReplyMarkup(message.chat.id, message.message_id, noButtons, over),
      signal,
    );
    return result.kind !== 'answered' ? 'button_closed' : approve ? 'button_approved' : 'button_declined';
  }

  private async placeOf(message: MaybeInaccessibleMessage, sender: number): Promise<Place> {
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
