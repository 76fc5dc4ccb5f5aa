import { isIPv6 } from 'node:net';
import {
  BOOLEAN,
  DELAY_MS,
  type Kind,
  Setting,
  TEXT,
  TIMEOUT_MS,
  listOf,
  secret,
  textThat,
} from '../setting';

/** AMQP allows 255 bytes, and a queue's name adds a suffix to its prefix. */
const MAX_NAME_BYTES = 200;

const isShort = (text: string): boolean => Buffer.byteLength(text) <= MAX_NAME_BYTES;
const urlOf = (host: string): string => `amqp://${isIPv6(host) ? `[${host}]` : host}`;

const NAME = textThat(`a name of at most ${MAX_NAME_BYTES} bytes`, isShort);
const OWN_NAME = textThat(
  `${NAME.allowed} that does not begin with "amq."`,
  (text) => isShort(text) && !`${text}.`.startsWith('amq.'),
);
const ROUTING_KEY = textThat(
  `a routing key of at most ${MAX_NAME_BYTES} bytes, with no * or #`,
  (text) => isShort(text) && !/[*#]/.test(text),
);
/** Secret, because the likeliest bad value is a URL with a password in it. */
const HOST = secret(
  textThat(
    'a host name or an IP address, with an optional :port (a full URL goes in RMQ_URL)',
    (text) => (isIPv6(text) || /^[\w.-]+(:\d+)?$/.test(text)) && URL.canParse(urlOf(text)),
  ),
);
const AMQP_URL = secret(
  textThat('an amqp:// or amqps:// URL', (text) => /^amqps?:\/\/[^/?#]/.test(text) && URL.canParse(text)),
);
/** Windows keeps its command prompt in a variable of the same name. */
const PROMPT: Kind = { ...TEXT, parse: (text) => (text.includes('$P$G') ? undefined : text) };

export class BrokerSettings {
  @Setting('RMQ_ENABLED', BOOLEAN, 'Use RabbitMQ. Unset: true if `RMQ_HOST` or `RMQ_URL` is set.')
  readonly enabled: boolean | undefined = undefined;

  @Setting(
    'RMQ_HOST',
    HOST,
    "The broker's `host[:port]`, used as guest/guest. Unset: `host.docker.internal:5672`.",
  )
  readonly host: string | undefined = undefined;

  @Setting('RMQ_URL', AMQP_URL, "The broker's `amqp://` or `amqps://` URL. It overrides `RMQ_HOST`.")
  readonly url: string | undefined = undefined;

  @Setting(
    'RMQ_QUEUE_PREFIX',
    OWN_NAME,
    'The prefix of queue names. Each deployment on a broker needs its own.',
  )
  readonly queuePrefix: string = 'twospeed';

  @Setting('RMQ_MAX_AGE_MS', TIMEOUT_MS, 'A message that is queued for longer is dead-lettered.')
  readonly maxAgeMs: number = 300_000;

  @Setting('RMQ_EVENTS', BOOLEAN, 'Take native events from the broker, and publish the log to it.')
  readonly events: boolean = false;

  @Setting('RMQ_EVENTS_EXCHANGE', OWN_NAME, 'The topic exchange for native events, created if missing.')
  readonly eventsExchange: string = 'twospeed';

  @Setting('EXCHANGE', NAME, 'The exchange that VALAWAI components share. It must exist.')
  readonly exchange: string = 'amq.topic';

  @Setting('TEXT_INTERFACE_KEY', ROUTING_KEY, 'The routing key of the VALAWAI dialogue.')
  readonly dialogueKey: string = 'valawai.c0.text-interface';

  @Setting(
    ['REFLECTIONS_INTERFACE_KEY', 'REFLECT_INTERFACE_KEY'],
    ROUTING_KEY,
    'The routing key of reflections.',
  )
  readonly reflectionsKey: string = 'valawai.c2.observations.reflections';

  @Setting('SPEAKER', NAME, "The agent's name in the VALAWAI dialogue.")
  readonly speaker: string = 'AI';

  @Setting('VALAWAI_DIALOGUE', BOOLEAN, 'Answer the VALAWAI dialogue as well as reflecting on it.')
  readonly answers: boolean = false;

  @Setting(
    'VALAWAI_PEOPLE',
    listOf('speakers'),
    'Speakers who are people, and are never taken for another bot.',
  )
  readonly people: readonly string[] = ['HUMAN'];

  @Setting('PROMPT', PROMPT, 'The instruction for a reflection. The values and the dialogue are added to it.')
  readonly prompt: string | undefined = undefined;

  @Setting('REFLECTION_INTERVAL_MS', DELAY_MS, "The shortest time between a conversation's reflections.")
  readonly reflectionIntervalMs: number = 1000;

  /** The URL to connect to, including its password. Undefined when the broker is off. */
  get address(): string | undefined {
    const on = this.enabled ?? (this.url ?? this.host) !== undefined;
    return on ? (this.url ?? urlOf(this.host ?? 'host.docker.internal')) : undefined;
  }
}
