import { once } from 'node:events';
import { type ServerResponse, createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { until } from './peer';
import { type ServerOptions, useServers } from './test-server';

export const SECRET = 'AAE-not_a_real_token';
export const BOT = { id: 666, is_bot: true, first_name: 'Pip', username: 'PipBot' };
export const [ANA, BO, STRANGER] = [11, 12, 99];
export const GROUP = { id: -500, type: 'group' };

type Fields = Record<string, unknown>;

export interface Payload extends Fields {
  chat_id?: number;
  text?: string;
  offset?: number;
  reply_markup?: { inline_keyboard: { text: string; callback_data: string }[][] };
}

type Sent = Payload & { message_id: number; at: number };

/** An error in Telegram's shape, or a raw body. */
type Fault = { error_code: number; description: string; parameters?: Fields } | string;

/** The Bot API on loopback: updates stay until an offset confirms them, and a second poll cuts off the first. */
export class TelegramStandIn {
  readonly calls: { method: string; payload: Payload }[] = [];
  readonly sent: Sent[] = [];
  readonly faults: Record<string, ((payload: Payload) => Fault | undefined) | undefined> = {};
  /** Those not yet confirmed. */
  updates: ({ update_id: number } & Fields)[] = [];
  nextUpdateId = 1000;
  webhook = '';
  conflicts = 0;
  url = '';
  private down = false;
  private stalled: Promise<void> | undefined;
  private poll: ServerResponse | undefined;
  private messages = 0;
  private readonly server = createServer((request, response) => {
    if (this.down) return void request.socket.destroy();
    json(request)
      .then((payload) => this.answer(request.url ?? '', payload as Payload, response))
      .catch(() => response.destroy());
  });

  static async start() {
    const telegram = new TelegramStandIn();
    await once(telegram.server.listen(0, '127.0.0.1'), 'listening');
    telegram.url = `http://127.0.0.1:${(telegram.server.address() as AddressInfo).port}`;
    return telegram;
  }

  get env() {
    const TELEGRAM_BOT_TOKEN = `${BOT.id}:${SECRET}`;
    return { TELEGRAM_BOT_TOKEN, TELEGRAM_API_URL: this.url, TELEGRAM_ALLOW: `${ANA},${BO}` };
  }

  get texts() {
    return this.sent.map(({ text = '' }) => text);
  }

  /** A message that has been written, but that no poll gets until it is pushed. */
  write(text: string | undefined, user = ANA, fields: Fields = {}) {
    const from = { id: user, is_bot: false, first_name: `Person ${user}` };
    const date = Math.floor(Date.now() / 1000);
    return { message_id: ++this.messages, date, from, chat: { id: user, type: 'private' }, text, ...fields };
  }

  say(text: string | undefined, user = ANA, fields: Fields = {}) {
    const message = this.write(text, user, fields);
    this.push({ message });
    return message;
  }

  press({ chat_id, message_id, reply_markup }: Sent, label: string, user = ANA) {
    const data = reply_markup?.inline_keyboard.flat().find(({ text }) => text === label)?.callback_data;
    const message = { message_id, date: 1, chat: { id: chat_id } };
    this.push({ callback_query: { id: `press ${this.nextUpdateId}`, from: { id: user }, message, data } });
  }

  push(fields: Fields) {
    this.updates.push({ update_id: this.nextUpdateId++, ...fields });
    if (this.poll) reply(this.poll, this.updates);
    this.poll = undefined;
  }

  called(method: string) {
    return this.calls.filter((call) => call.method === method).map(({ payload }) => payload);
  }

  /** The first `count` messages from the bot, or more. */
  showing(count: number) {
    return until(() => this.sent.length >= count && this.sent);
  }

  confirmed() {
    return until(() => this.updates.length === 0);
  }

  /** The next calls fail so, one each. */
  fail(method: string, ...faults: Fault[]) {
    this.faults[method] = () => faults.shift();
  }

  /** No message is shown until the function returned is called. */
  stall() {
    let release!: () => void;
    this.stalled = new Promise((resolve) => (release = resolve));
    return release;
  }

  setDown(down: boolean) {
    this.down = down;
    if (down) this.server.closeAllConnections();
  }

  async close() {
    this.setDown(true);
    await new Promise((resolve) => this.server.close(resolve));
  }

  private answer(path: string, payload: Payload, response: ServerResponse): void {
    const [, token, method = ''] = path.split('/');
    this.calls.push({ method, payload });
    if (token !== `bot${this.env.TELEGRAM_BOT_TOKEN}`)
      return refuse(response, { error_code: 401, description: 'Unauthorized' });
    const fault = this.faults[method]?.(payload);
    if (fault) return refuse(response, fault);
    if (method === 'getMe') return reply(response, BOT);
    if (method === 'getWebhookInfo') return reply(response, { url: this.webhook });
    if (method === 'getUpdates') return this.answerPoll(payload, response);
    if (method !== 'sendMessage') return reply(response, true);
    if ((payload.text?.length ?? 0) > 4096)
      return refuse(response, { error_code: 400, description: 'Bad Request: message is too long' });
    void this.show(payload, response);
  }

  private async show(payload: Payload, response: ServerResponse) {
    await this.stalled;
    this.sent.push({ ...payload, message_id: ++this.messages, at: Date.now() });
    reply(response, { message_id: this.messages });
  }

  private answerPoll({ offset = 0, timeout }: Payload, response: ServerResponse): void {
    if (this.poll) {
      this.conflicts += 1;
      refuse(this.poll, { error_code: 409, description: 'Conflict: terminated by other getUpdates request' });
    }
    this.poll = undefined;
    // Telegram ignores an offset that is far ahead of its own numbers.
    if (offset <= this.nextUpdateId + 10)
      this.updates = this.updates.filter(({ update_id }) => update_id >= offset);
    if (this.updates.length > 0 || !timeout) return reply(response, this.updates);
    this.poll = response.on('close', () => this.poll === response && (this.poll = undefined));
  }
}

function reply(response: ServerResponse, result: unknown) {
  response.end(JSON.stringify({ ok: true, result }));
}

function refuse(response: ServerResponse, fault: Fault) {
  if (typeof fault === 'string') response.writeHead(502).end(fault);
  else response.writeHead(fault.error_code).end(JSON.stringify({ ok: false, ...fault }));
}

/** A stand-in for each test, and servers that poll it. A test fails if the token reaches a log. */
export function useTelegram() {
  const start = useServers();
  const logs: object[][] = [];
  const rig = {
    telegram: undefined as unknown as TelegramStandIn,
    async start(options: ServerOptions = {}) {
      const env = { ...rig.telegram.env, REFLEX_REACTIONS: 'off', ...options.env };
      const server = await start({ ...options, env });
      logs.push(server.logs);
      const state = async () => (await server.request('GET', '/ready')).body.telegram;
      return {
        server,
        model: server.model,
        telegram: rig.telegram,
        chat: (id: number | string = ANA) => server.chat({}, { id: `telegram:${id}` }),
        is: (wanted: string) => until(async () => (await state()) === wanted),
        complaints: () => server.logs.filter(({ level }) => level >= 40),
      };
    },
  };
  beforeEach(async () => (rig.telegram = await TelegramStandIn.start()));
  afterEach(async () => {
    await rig.telegram.close();
    expect(JSON.stringify(logs.splice(0))).not.toContain(SECRET);
  });
  return rig;
}
