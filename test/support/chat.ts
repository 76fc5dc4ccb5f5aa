import type { ConversationView } from '../../src/conversation/conversations';
import type { BubbleKind, LoggedEvent } from '../../src/conversation/log/log-events';
import type { Page } from '../../src/conversation/log/log-feed';
import type { Acknowledgement } from '../../src/conversation/inbound-event';
import type { RequestOptions, TestServer } from './test-server';

const GIVE_UP_AFTER_MS = 20_000;

type EventOf<Type> = Extract<LoggedEvent, { type: Type }>;

/** One conversation, as a REST client sees it. */
export class Chat {
  /** The log, as far as it has been read. */
  readonly events: LoggedEvent[] = [];
  readonly path: string;

  /** @param defaults fields for every message. */
  constructor(
    private readonly server: Pick<TestServer, 'request'>,
    readonly id: string,
    private readonly defaults: Record<string, unknown>,
    private readonly options: RequestOptions,
  ) {
    this.path = `/v1/conversations/${encodeURIComponent(id)}`;
  }

  post(body: Record<string, unknown>, options = this.options) {
    return this.server.request<Acknowledgement>('POST', `${this.path}/events`, body, options);
  }

  /** Posts a message that must be taken. */
  async say(text: string, fields: Record<string, unknown> = {}) {
    return this.send('message', { ...this.defaults, text, ...fields });
  }

  /** Posts an event that must be taken. */
  async send(type: string, fields: Record<string, unknown> = {}) {
    const { status, body, text } = await this.post({ type, ...fields });
    if (status !== 202) throw new Error(`Expected 202, got ${status}: ${text}`);
    return body;
  }

  /** Says something and waits for its turn to end. @returns the reply's bubbles. */
  async ask(text: string, fields: Record<string, unknown> = {}) {
    const { turn_id } = await this.say(text, fields);
    await this.ended(turn_id);
    return this.of('bubble').flatMap((bubble) =>
      bubble.turn_id === turn_id && bubble.kind === 'reply' ? bubble.text : [],
    );
  }

  async view() {
    return (await this.server.request<ConversationView>('GET', this.path, undefined, this.options)).body;
  }

  /** Reads the log to its end. */
  async sync() {
    while ((await this.read(0)) > 0);
    return this;
  }

  of<Type extends LoggedEvent['type']>(type: Type) {
    return this.events.filter((event): event is EventOf<Type> => event.type === type);
  }

  texts(kind: BubbleKind) {
    return this.of('bubble').flatMap((bubble) => (bubble.kind === kind ? bubble.text : []));
  }

  /** Reads until the log holds such an event, and gives the first, or the one at `index` among them. */
  async until<Type extends LoggedEvent['type']>(
    type: Type,
    matches: (event: EventOf<Type>) => boolean = () => true,
    index = 0,
  ) {
    for (const deadline = Date.now() + GIVE_UP_AFTER_MS; Date.now() < deadline; await this.read(1)) {
      const found = this.of(type).filter(matches)[index];
      if (found) return found;
    }
    throw new Error(
      `No such ${type} event came. The log:\n${this.events.map((event) => JSON.stringify(event)).join('\n')}`,
    );
  }

  bubble(kind: BubbleKind, index = 0) {
    return this.until('bubble', (bubble) => bubble.kind === kind, index);
  }

  /** The closing event of that turn, or of the first to end. */
  ended(turnId?: string | null) {
    const closing = ['completed', 'cancelled', 'failed'];
    return this.until(
      'turn',
      (turn) => closing.includes(turn.state) && turn.turn_id === (turnId ?? turn.turn_id),
    );
  }

  private async read(wait: number) {
    const path = `${this.path}/events?after=${this.events.at(-1)?.cursor ?? 0}&wait=${wait}`;
    const { status, body, text } = await this.server.request<Page>('GET', path, undefined, this.options);
    if (status !== 200) throw new Error(`Expected 200, got ${status}: ${text}`);
    const fresh = body.events.filter(({ cursor }) => cursor > (this.events.at(-1)?.cursor ?? 0));
    this.events.push(...fresh);
    return fresh.length;
  }
}
