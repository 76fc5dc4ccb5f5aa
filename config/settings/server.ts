import { isIP } from 'node:net';
import { Setting, decimal, integer, listOf, oneOf, secret, textThat } from '../setting';

const HOST = textThat('an IP address or a host name', (text) => isIP(text) > 0 || /^[\w.-]+$/.test(text));
const DATABASE_URL = textThat('sqlite:PATH, sqlite::memory: or a postgres:// URL', (text) =>
  /^(sqlite:.|postgres(ql)?:\/\/)/.test(text),
);
const ORIGINS = listOf(
  'origins such as https://shop.example, in lower case and with no slash at the end, or *',
  (text) =>
    text === '*' ||
    (!text.includes('*') &&
      URL.canParse(text) &&
      text === `${new URL(text).protocol}//${new URL(text).host}`),
);
const DAYS = decimal('a number above 0, up to 36500', (value) => value > 0 && value <= 36_500);

export class ServerSettings {
  /** In another application, which does the listening. */
  readonly embedded: boolean = false;

  @Setting('HOST', HOST, 'Address to listen on. Anything but loopback needs keys.')
  readonly host: string = '127.0.0.1';

  @Setting('PORT', integer(0, 65535), 'Port to listen on; 0 takes any free one.')
  readonly port: number = 3000;

  @Setting(
    'CORS_ORIGINS',
    ORIGINS,
    'Pages there may call `/v1` with a key or a browser token, and never without.',
  )
  readonly corsOrigins: readonly string[] | undefined = undefined;

  @Setting(
    'LOG_LEVEL',
    oneOf('trace', 'debug', 'info', 'warn', 'error', 'fatal', 'silent'),
    'What people write is logged only at `debug` and `trace`.',
  )
  readonly logLevel: string = 'info';

  @Setting(
    'DATABASE_URL',
    secret(DATABASE_URL),
    'Where everything is stored. A relative path starts at the working directory. Instances can share PostgreSQL.',
  )
  readonly databaseUrl: string = 'sqlite:data/twospeed.db';

  @Setting(
    'RETENTION_DAYS',
    DAYS,
    'Erases messages and history that are older. Lists, memories, pending reminders and the audit chain stay. Unset: for ever.',
  )
  readonly retentionDays: number | undefined = undefined;

  @Setting('MAX_TEXT_CHARS', integer(1, 1_000_000), 'Longest message; a longer one gets 400.')
  readonly maxTextChars: number = 16_000;

  @Setting('MAX_BODY_BYTES', integer(64, 16_777_216), 'Largest request body; a larger one gets 413.')
  readonly maxBodyBytes: number = 262_144;

  @Setting(
    'MAX_MESSAGES_PER_MINUTE',
    integer(1, 10_000_000),
    'Per conversation; more get 429. Stopping is never limited.',
  )
  readonly maxMessagesPerMinute: number = 120;

  @Setting('MAX_ACTIVE_TURNS', integer(1, 1_000_000), 'Turns at once; a message that needs another gets 503.')
  readonly maxActiveTurns: number = 2000;

  @Setting('MAX_READERS', integer(1, 1_000_000), 'Event streams and long polls at once; another gets 503.')
  readonly maxReaders: number = 4000;
}
