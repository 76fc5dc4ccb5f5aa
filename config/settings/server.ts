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
  /** True when twospeed runs inside another application, which owns the HTTP server. No variable sets it. */
  readonly embedded: boolean = false;

  @Setting('HOST', HOST, 'The address to listen on. Any but loopback needs a key.')
  readonly host: string = '127.0.0.1';

  @Setting('PORT', integer(0, 65535), 'The port to listen on; 0 picks a free one.')
  readonly port: number = 3000;

  @Setting('CORS_ORIGINS', ORIGINS, 'Origins whose pages may call `/v1` with a key or browser token, or `*`.')
  readonly corsOrigins: readonly string[] | undefined = undefined;

  @Setting(
    'LOG_LEVEL',
    oneOf('trace', 'debug', 'info', 'warn', 'error', 'fatal', 'silent'),
    'How much to log. Only `debug` and `trace` log what people write.',
  )
  readonly logLevel: string = 'info';

  @Setting(
    'DATABASE_URL',
    secret(DATABASE_URL),
    'The database: `sqlite:PATH`, relative to the working directory, `sqlite::memory:` or a `postgres://` URL.',
  )
  readonly databaseUrl: string = 'sqlite:data/twospeed.db';

  @Setting('RETENTION_DAYS', DAYS, 'Messages and history older than this are erased. Unset: never.')
  readonly retentionDays: number | undefined = undefined;

  @Setting('MAX_TEXT_CHARS', integer(1, 1_000_000), 'A longer message gets 400.')
  readonly maxTextChars: number = 16_000;

  @Setting('MAX_BODY_BYTES', integer(64, 16_777_216), 'A larger request body gets 413.')
  readonly maxBodyBytes: number = 262_144;

  @Setting(
    'MAX_MESSAGES_PER_MINUTE',
    integer(1, 10_000_000),
    'The rate limit of a conversation. Messages over it get 429.',
  )
  readonly maxMessagesPerMinute: number = 120;

  @Setting('MAX_ACTIVE_TURNS', integer(1, 1_000_000), 'With this many turns open, a new one gets 503.')
  readonly maxActiveTurns: number = 2000;

  @Setting(
    'MAX_READERS',
    integer(1, 1_000_000),
    'With this many event streams and long polls open, a new one gets 503.',
  )
  readonly maxReaders: number = 4000;
}
