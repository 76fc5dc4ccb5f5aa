import type { TelegramSettings } from '../../../config/settings/telegram';
import { BotApi } from '../../channels/telegram/bot-api';
import type { Clock } from '../../runtime/clock';
import { type Finding, fail, note, ok } from './finding';

/** It does not poll: that would cut off the poll of a running server. */
export async function probeTelegram(settings: TelegramSettings, clock: Clock): Promise<Finding> {
  const bot = new BotApi(settings, clock);
  const { signal } = new AbortController();
  const me = await bot.me(signal);
  if (me.kind !== 'ok') return fail(`${me.cause}.`);
  const name = `@${me.result.username}`;
  const hooked = await bot.call(async (api, over) => Boolean((await api.getWebhookInfo(over)).url), signal);
  if (hooked.kind === 'ok' && hooked.result)
    return fail(
      `${name} has a webhook, which takes its updates. Remove it with deleteWebhook, or use another bot.`,
    );
  if (!settings.allow)
    return note(
      `${name} answers nobody yet. Write to it, and put the id that it gives you in TELEGRAM_ALLOW.`,
    );
  const groups = me.result.readsGroups
    ? ''
    : ' For mentions in groups, turn off /setprivacy with @BotFather.';
  return ok(`${bot.host} took the token of ${name}.${groups}`);
}
