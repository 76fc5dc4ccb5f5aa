import type { AddressInfo } from 'node:net';
import TelegramServer from 'telegram-test-api';
import { Conversations, type OutgoingBubble } from '../../src';
import type { Chat } from '../support/chat';
import { OpenAiChat } from '../support/openai-chat';
import { pager } from '../support/pager';
import { until } from '../support/peer';
import { PuppetSkill } from '../support/puppet-skill';
import { EDGE_SECRET, Relay, THREAD } from '../support/relay';
import { call, gate, say } from '../support/scripted-model';
import { ANA } from '../support/telegram';
import { type ServerOptions, type TestServer, useServers } from '../support/test-server';

const start = useServers();
const closers: (() => unknown)[] = [];
afterEach(() => Promise.all(closers.splice(0).map((close) => close())));

/** The person's end of a transport. */
interface Far {
  readonly server: TestServer;
  readonly log: Chat;
  /** It may wait for the answer. */
  say(text: string): Promise<unknown>;
  /** All that they have been shown. */
  shown(): string | Promise<string>;
  /** They get nothing until they write again. */
  readonly onlyAnswers?: boolean;
}

async function edge(options: ServerOptions) {
  const server = await start({ ...options, env: { ...options.env, EDGE_SECRET, ADMIN_KEYS: 'admin' } });
  const relay = new Relay(server);
  return { server, relay, log: relay.chat(THREAD, 'admin') };
}

const TRANSPORTS: Record<string, (options: ServerOptions) => Promise<Far>> = {
  async 'an edge socket'(options) {
    const { server, relay, log } = await edge(options);
    const socket = await relay.connect();
    return { server, log, say: (text) => relay.say(text), shown: () => socket.texts.join('\n') };
  },

  async 'an edge agent on HTTP'(options) {
    const { server, relay, log } = await edge(options);
    const texts: unknown[] = [];
    const shown = async () => {
      const { commands } = await relay.sync();
      texts.push(...commands.map(({ payload }) => payload.message_text));
      return texts.join('\n');
    };
    return { server, log, say: async (text) => texts.push(...(await relay.ask(text))), shown };
  },

  async Telegram(options) {
    const emulator = new TelegramServer({ host: '127.0.0.1' });
    emulator.config.port = 0;
    await emulator.start();
    closers.push(() => emulator.stop());
    const { port } = (emulator as unknown as { server: { address(): AddressInfo } }).server.address();
    emulator.config.apiURL = `http://127.0.0.1:${port}`;
    const env = {
      TELEGRAM_BOT_TOKEN: '666:test',
      TELEGRAM_API_URL: emulator.config.apiURL,
      TELEGRAM_ALLOW: '*',
    };
    const server = await start({ ...options, env: { ...options.env, ...env } });
    const ana = emulator.getClient(env.TELEGRAM_BOT_TOKEN, { userId: ANA, chatId: ANA });
    return {
      server,
      log: server.chat({}, { id: `telegram:${ANA}` }),
      say: (text) => ana.sendMessage(ana.makeMessage(text)),
      shown: () =>
        emulator.storage.botMessages.map(({ message }) => (message as { text: string }).text).join('\n'),
    };
  },

  async 'the OpenAI front'(options) {
    const server = await start(options);
    const chat = new OpenAiChat(server);
    const shown = () =>
      chat.messages.flatMap(({ role, content }) => (role === 'assistant' ? content : [])).join('\n');
    return { server, log: chat.log, say: (text) => chat.ask(text), shown, onlyAnswers: true };
  },

  async "a program's own channel"(options) {
    const far = pager();
    const server = await start({ ...options, twospeed: { channels: [far.channel] } });
    const log = server.chat({}, { id: far.conversationId });
    return {
      server,
      log,
      say: (text) => Promise.resolve(far.say(text)),
      shown: () => far.shown().join('\n'),
    };
  },
};

describe.each(Object.keys(TRANSPORTS))('on %s', (name) => {
  async function open() {
    const refund = new PuppetSkill('shop.refund', { policy: 'review' });
    const order = new PuppetSkill('shop.order', { effect: 'read', slow: true });
    const far = await TRANSPORTS[name]!({ skills: [refund, order], env: { REFLEX_REACTIONS: 'off' } });
    const sees = (text: string) => until(async () => (await far.shown()).includes(text));
    const once = async (...texts: string[]) => {
      const shown = await far.shown();
      expect(shown.match(new RegExp(texts.join('|'), 'g'))).toEqual(texts);
    };
    return {
      far,
      model: far.server.model,
      staff: far.server.app.get(Conversations),
      refund,
      order,
      sees,
      once,
    };
  }

  it('staff take over from a turn at work, speak, and hand back', async () => {
    const { far, model, staff, order, sees, once } = await open();
    const { log } = far;
    model.onPlan(call('shop_order', {})).onAnswer(say('never said'));
    const asking = far.say('where is my teapot?');
    await order.started();
    await staff.handOver(log.id, 'staff');
    await asking;
    expect((await log.ended()).state).toBe('cancelled');

    await staff.say(log.id, 'Which colour was it?', { author: 'Sam' });
    if (!far.onlyAnswers) await sees('Which colour');
    await far.say('it was the blue one');
    await log.until('message', ({ text }) => text.includes('blue'));
    await staff.handOver(log.id, 'agent');
    model.onAnswer(say('Nine to five.'));
    await far.say('what are your hours?');
    await sees('Nine to five');
    await once('Which colour', 'Nine to five');
    expect(await far.shown()).not.toContain('never said');
    expect(new Set((await log.sync()).of('turn').map(({ turn_id }) => turn_id)).size).toBe(2);
    expect(JSON.stringify(model.plans.at(-1)?.body)).toMatch(/Sam.*Which colour.*the blue one/);
  });

  it.each([true, false])(
    'the person chats on, and is told once how a review ended (approved: %s)',
    async (approve) => {
      const { far, model, staff, refund, sees, once } = await open();
      const { log } = far;
      model.onPlan(call('shop_refund', { amount: 120 }));
      await far.say('refund my teapot');
      await sees('I need approval');
      model.onAnswer(say('Nine to five.'));
      await far.say('what are your hours?');
      await sees('Nine to five');
      await log.ended();

      model.onAnswer(say('That is settled.'));
      const [review] = (await staff.approvals()).approvals;
      await staff.answerApproval(log.id, review!.approval_id, { approve, speaker: 'Sam' });
      expect((await log.ended(review!.turn_id)).state).toBe('completed');
      model.onAnswer(say('In Oslo.'));
      if (!far.onlyAnswers) await sees('That is settled');
      await far.say('where is your shop?');
      await sees('In Oslo');
      await once('I need approval', 'Nine to five', 'That is settled', 'In Oslo');
      expect(refund.runs).toHaveLength(approve ? 1 : 0);
    },
  );
});

it('tells the models of a bubble that has yet to be shown, and that it may not have been seen', async () => {
  const { server, relay, log } = await edge({});
  await server.app.get(Conversations).say(log.id, 'Your order has shipped.');
  expect((await relay.ask('where is my order?')).join()).toMatch(/Your order has shipped.*ok/);
  for (const requests of [server.model.plans, server.model.answers])
    expect(JSON.stringify(requests[0]?.body)).toMatch(/perhaps not seen yet.*has shipped.*where is my order/);
});

describe("a program's own channel", () => {
  it('is told who wrote a bubble, also one that waited through a restart', async () => {
    const sent: OutgoingBubble[] = [];
    let connected = false;
    const { channel, conversationId } = pager({
      send: (_id, bubble) =>
        Promise.resolve(connected && sent.push(bubble) ? { kind: 'shown' } : { kind: 'retry' }),
    });
    const server = await start({ twospeed: { channels: [channel] } });
    await server.app.get(Conversations).say(conversationId, 'Hello.', { author: 'Sam' });
    await server.app.get(Conversations).say(conversationId, 'It has shipped.');
    await server.restart();
    connected = true;
    await until(() => sent[1]);
    expect(sent.map(({ author }) => author)).toEqual(['Sam', undefined]);
  });

  it('goes on typing for the turn at work when another turn has its review answered', async () => {
    let typed = 0;
    const far = pager({ typing: () => (typed += 1) });
    const skills = [new PuppetSkill('shop.refund', { policy: 'review' })];
    const server = await start({ skills, twospeed: { channels: [far.channel] } });
    const log = server.chat({}, { id: far.conversationId });
    server.model.onPlan(call('shop_refund', {}));
    await far.say('refund my teapot');
    const { approval_id } = await log.until('approval');
    const thinking = gate();
    server.model.onPlan(say('done').after(thinking));
    await far.say('what are your hours?');
    await thinking.reached;
    await server.app.get(Conversations).answerApproval(log.id, approval_id, { approve: true });
    await log.until('turn', ({ state }) => state === 'paused');
    typed = 0;
    await until(() => typed > 1);
  });
});
