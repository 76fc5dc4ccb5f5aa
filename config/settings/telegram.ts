import { HTTP_URL, KEY, Setting, listOf } from '../setting';

export class TelegramSettings {
  @Setting('TELEGRAM_BOT_TOKEN', KEY, 'From @BotFather. It turns Telegram on.')
  readonly token: string | undefined = undefined;

  @Setting(
    'TELEGRAM_ALLOW',
    listOf('numeric user or chat ids, or *', (item) => /^(?:\*|-?\d+)$/.test(item)),
    'Who may talk to the bot. Anyone else is told their id, once, and reaches no model.',
  )
  readonly allow: readonly string[] | undefined = undefined;

  @Setting('TELEGRAM_API_URL', HTTP_URL, 'The Bot API server.')
  readonly apiUrl: string = 'https://api.telegram.org';
}
