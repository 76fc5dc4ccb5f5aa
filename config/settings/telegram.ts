import { HTTP_URL, KEY, Setting, listOf } from '../setting';

export class TelegramSettings {
  @Setting('TELEGRAM_BOT_TOKEN', KEY, 'The token from @BotFather. It turns Telegram on.')
  readonly token: string | undefined = undefined;

  @Setting(
    'TELEGRAM_ALLOW',
    listOf('numeric user or chat ids, or *', (item) => /^(?:\*|-?\d+)$/.test(item)),
    'The numeric user or chat ids that may use the bot, or `*`. Anyone else is told their id once.',
  )
  readonly allow: readonly string[] | undefined = undefined;

  @Setting('TELEGRAM_API_URL', HTTP_URL, 'The Bot API server.')
  readonly apiUrl: string = 'https://api.telegram.org';
}
