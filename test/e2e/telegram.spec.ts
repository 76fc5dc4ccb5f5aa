import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import TelegramServer from 'telegram-test-api';
import { TelegramChannel } from '../../src/channels/telegram/telegram-channel';
import { itKeepsTheChannelContract } from '../support/channel-contract';
import { until } from '../support/peer';
import { PuppetSkill } from '../support/puppet-skill';
import { call, gate, say } from '../support/scripted-model';
import { tablesThatMention } from '../support/stored';
import { ANA, BO, BOT, GROUP, type Payload, STRANGER, useTelegram } from '../support/telegram';

const rig = useTelegram();
const door = (slow = false) => new PuppetSkill('door.open', { policy: slow ? 'allow' : 'confirm', slow });

describe('the channel contract', () => {
  itKeepsTheChannelContract(async (options) => {
    const { server, telegram, chat, is } = await rig.start(options);
    return {
      server,
      channel: server.app.get(TelegramChannel),
      chat: chat(),
      shown: () => telegram.texts,
      say: (text) => Promise.resolve(telegram.say(text)),
      stall: () => telegram.stall(),
      disconnect: () => (telegram.setDown(true), is('unreachable')),
      connect: () => (telegram.setDown(false), is('up')),
      seen: () => until(async () => !(await tablesThatMention(server, 'parts')).includes('outbox')),
    };
  });
});

it('holds a chat, with a button, on an emulator that others wrote', async () => {
  const emulator = new TelegramServer({ host: '127.0.0.1' });
  emulator.config.port = 0;
  await emulator.start();
  try {
    const { port } = (emulator as unknown as { server: { address(): AddressInfo } }).server.address();
    emulator.config.apiURL = `http://127.0.0.1:${port}`;
    const skill = door();
    const env = { TELEGRAM_API_URL: `${emulator.config.apiURL}/` };
    const { model, complaints } = await rig.start({ env, skills: [skill] });
    model.onPlan(call('door_open')).onAnswer(say('It is open.'));
    const ana = emulator.getClient(rig.telegram.env.TELEGRAM_BOT_TOKEN, { userId: ANA, chatId: ANA });
    const shown = async (index: number) =>
      (await until(() => emulator.storage.botMessages[index])).message as Payload;

    await ana.sendCommand(ana.makeCommand('/start'));
    expect((await shown(0)).text).toContain('/stop');
    await ana.sendMessage(ana.makeMessage('open the door'));
    const [yes] = /yes:[\w-]+/.exec(JSON.stringify(await shown(1)))!;
    expect(skill.runs).toEqual([]);
    await ana.sendCallback(ana.makeCallbackQuery(yes));
    expect(await shown(2)).toMatchObject({ chat_id: ANA, text: 'It is open.' });
    expect([skill.runs.length, complaints()]).toEqual([1, []]);
  } finally {
    await emulator.stop();
  }
});

describe('a private chat', () => {
  it('gets a reaction, typing for as long as the turn works, and the answer as plain text', async () => {
    const { telegram, model, chat } = await rig.start({ env: { REFLEX_REACTIONS: 'all' } });
    const thinking = gate();
    model.onPlan(say('done').after(thinking)).onAnswer(say('<b>2 * 3_4</b> is [odd'));
    telegram.say('can you find me a table');
    await telegram.showing(1);
    const before = telegram.called('sendChatAction').length;
    expect(await until(() => telegram.called('sendChatAction')[before])).toEqual({
      chat_id: ANA,
      action: 'typing',
    });
    thinking.open();
    const [, answer] = await telegram.showing(2);
    expect(answer).toMatchObject({ chat_id: ANA, text: '<b>2 * 3_4</b> is [odd' });
    expect(answer).not.toHaveProperty('parse_mode');
    expect(await chat().until('message')).toMatchObject({
      speaker: 'telegram:11',
      speaker_name: 'Person 11',
    });
    await chat().ended();
    const typed = telegram.called('sendChatAction').length;
    await sleep(1200);
    expect(telegram.called('sendChatAction')).toHaveLength(typed);
  });

  it('is greeted at /start with no model call, and /stop aborts a skill while sends hang', async () => {
    const skill = door(true);
    const { telegram, model, chat } = await rig.start({ skills: [skill] });
    const release = telegram.stall();
    telegram.say('/start');
    await chat().bubble('notice');
    expect(model.plans).toEqual([]);
    model.onPlan(call('door_open'));
    telegram.say('open the door');
    const { context } = await skill.started();
    telegram.say('/stop@pipbot');
    await until(() => context.signal.aborted);
    release();
    expect(await chat().ended()).toMatchObject({ state: 'cancelled' });
  });

  it('passes on quotes and attachments', async () => {
    const { telegram, chat } = await rig.start();
    const replied = { message_id: 1, from: BOT, text: 'Oslo or Rome?' };
    telegram.say('the first', ANA, { reply_to_message: replied });
    telegram.say('this one', ANA, { reply_to_message: replied, quote: { text: 'Rome' } });
    telegram.say(undefined, ANA, { photo: [{}], caption: 'look' });
    telegram.say(undefined, ANA, { pinned_message: replied });
    telegram.say(undefined, ANA, { document: { file_name: 'plan.pdf' } });
    await telegram.confirmed();
    expect((await chat().sync()).of('message')).toMatchObject([
      { text: 'the first', reply_to: 'Oslo or Rome?' },
      { text: 'this one', reply_to: 'Rome' },
      { text: 'look', attachments: [{ kind: 'image' }] },
      { text: '', attachments: [{ kind: 'file', name: 'plan.pdf' }] },
    ]);
  });

  it('takes an edit as a correction, or as a stop, but not one that changes no word', async () => {
    const { telegram, model, chat } = await rig.start();
    model.onPlan(say('done').after(gate()));
    const message = telegram.say('weather in Olso');
    await model.planAt(0);
    for (const text of ['weather in Olso', 'weather in Oslo', 'weather in Oslo'])
      telegram.push({ edited_message: { ...message, text } });
    telegram.push({ edited_message: { ...message, message_id: 77, edit_date: message.date + 86_400 } });
    await telegram.confirmed();
    await telegram.showing(1);
    expect(model.plans.at(-1)?.lastUser).toBe('Actually, weather in Oslo');
    expect((await chat().sync()).of('message').slice(1)).toMatchObject([{ reply_to: 'weather in Olso' }]);
    expect((await chat().ended()).message_ids).toHaveLength(2);

    model.onPlan(() => say('done').after(gate()));
    telegram.push({ edited_message: { ...telegram.say('stpo'), text: 'stop' } });
    await chat().until('turn', ({ state }) => state === 'cancelled');
  });

  it('gets its reminders', async () => {
    const { telegram } = await rig.start({ model: false });
    telegram.say('remind me to stretch in 1 second');
    await until(() => telegram.texts.some((text) => text.startsWith('Reminder: stretch')));
    expect(new Set(telegram.sent.map(({ chat_id }) => chat_id))).toEqual(new Set([ANA]));
  });

  it('is reserved only while Telegram is on', async () => {
    const { server, chat } = await rig.start({ env: { API_KEYS: 'client' } });
    const post = () => chat().post({ text: 'hi' }, { key: 'client' });
    expect((await post()).status).toBe(403);
    await server.restart({ TELEGRAM_BOT_TOKEN: undefined });
    expect((await post()).status).toBe(202);
  });
});

describe('a group', () => {
  const inGroup = { chat: GROUP };

  it('is answered at a mention or a reply to the bot, and its other talk is context', async () => {
    const { telegram, model } = await rig.start({ env: { TELEGRAM_ALLOW: String(GROUP.id) } });
    model.onAnswer(say('Noted.'));
    telegram.say('I fancy pizza, @PipBotany', BO, inGroup);
    telegram.say('/start@OtherBot', BO, inGroup);
    telegram.say('@pipbot, where shall we eat', ANA, inGroup);
    await telegram.showing(1);
    telegram.say('and to drink', BO, { ...inGroup, reply_to_message: { from: BOT, text: 'Noted.' } });
    expect(await telegram.showing(2)).toMatchObject([{ chat_id: GROUP.id }, { chat_id: GROUP.id }]);
    expect(model.plans.map(({ lastUser }) => lastUser)).toEqual([
      'Person 11: where shall we eat',
      'Person 12: and to drink',
    ]);
    expect(model.plans[0]?.textsOf('user').join()).toContain('I fancy pizza, @PipBotany');
  });

  it('has a conversation for each topic, and their sends share its rate', async () => {
    const { telegram, chat } = await rig.start();
    const created = { from: BOT, forum_topic_created: { name: 'Trips' } };
    const topic = (id: number) => ({
      ...inGroup,
      is_topic_message: true,
      message_thread_id: id,
      reply_to_message: created,
    });
    telegram.say('not for the bot', ANA, topic(5));
    telegram.say('@PipBot one', ANA, topic(7));
    telegram.say('@PipBot two', ANA, { ...inGroup, message_thread_id: 8 });
    const sent = await telegram.showing(2);
    expect(sent.map(({ message_thread_id }) => message_thread_id).sort()).toEqual([7, undefined]);
    expect(sent[1]!.at - sent[0]!.at).toBeGreaterThanOrEqual(990);
    expect((await chat('-500:7').until('message')).text).toBe('one');
    expect((await chat('-500:5').sync()).of('turn')).toEqual([]);
  });

  it('keeps its conversation and its place in TELEGRAM_ALLOW when it becomes a supergroup', async () => {
    const { server, telegram, chat } = await rig.start({ env: { TELEGRAM_ALLOW: String(GROUP.id) } });
    const moved = { id: -1_001_234_567_890, type: 'supergroup' };
    const upgraded = {
      error_code: 400,
      description: 'upgraded',
      parameters: { migrate_to_chat_id: moved.id },
    };
    telegram.faults.sendMessage = ({ chat_id }) => (chat_id === GROUP.id ? upgraded : undefined);
    telegram.say('@PipBot one', ANA, inGroup);
    await chat(GROUP.id).ended();
    await server.restart();
    telegram.say('@PipBot two', ANA, { chat: moved });
    await telegram.showing(2);
    expect(telegram.called('sendMessage').map(({ chat_id }) => chat_id)).toEqual([
      GROUP.id,
      moved.id,
      moved.id,
    ]);
    expect((await chat(GROUP.id).sync()).of('message')).toHaveLength(2);
  });
});

describe('an approval', () => {
  /** A built-in skill, because a turn that resumes after a restart may not find one of the test's own yet. */
  async function asked(fields = {}) {
    const started = await rig.start({ env: { SKILLS_CONFIRM: 'reminders.*' } });
    started.model.onPlan(call('reminders_add_item', { item: 'milk', list: 'shopping' }));
    started.telegram.say('@PipBot we need milk', ANA, fields);
    const runs = async (id = ANA) =>
      (await started.chat(id).sync()).of('skill').filter(({ status }) => status === 'success').length;
    return { ...started, runs };
  }

  it('has buttons that only the person who asked can press, and only once', async () => {
    const { telegram, runs } = await asked({ chat: GROUP });
    const question = (await telegram.showing(1))[0]!;
    for (const { callback_data } of question.reply_markup!.inline_keyboard.flat())
      expect(Buffer.byteLength(callback_data)).toBeLessThanOrEqual(64);
    const press = (label: string, user: number) => {
      const count = telegram.called('answerCallbackQuery').length;
      telegram.press(question, label, user);
      return until(() => telegram.called('answerCallbackQuery')[count]?.text);
    };
    for (const [label, user] of [
      ['Yes', BO],
      ['No', BO],
      ['Yes', STRANGER],
    ] as const)
      expect(await press(label, user)).toMatch(/^Only the person who asked/);
    expect([await runs(GROUP.id), telegram.called('editMessageReplyMarkup')]).toEqual([0, []]);
    expect(await press('Yes', ANA)).toBe('Approved.');
    expect(await press('Yes', ANA)).toMatch(/no longer open/);
    expect((await telegram.showing(2))[1]).not.toHaveProperty('reply_markup');
    expect(await runs(GROUP.id)).toBe(1);
    expect(telegram.called('editMessageReplyMarkup')[0]).toMatchObject({ message_id: question.message_id });
  });

  it('can be declined by its button after a restart', async () => {
    const { server, telegram, runs, chat } = await asked();
    const [question] = await telegram.showing(1);
    await server.restart();
    telegram.press(question!, 'No');
    await chat().until('approval', ({ state }) => state === 'denied');
    await chat().ended();
    expect(await runs()).toBe(0);
  });

  it.each(['', ', even after a restart'])(
    'takes no yes that was written before it and came late%s',
    async (restart) => {
      const early = rig.telegram.write(
        'yes',
        ANA,
        restart ? { date: Math.floor(Date.now() / 1000) - 5 } : {},
      );
      const { server, telegram, runs, chat } = await asked();
      await telegram.showing(1);
      await until(async () => !(await tablesThatMention(server, 'parts')).includes('outbox'));
      if (restart) await server.restart();
      telegram.push({ message: early });
      await telegram.confirmed();
      expect((await chat().view()).state).toBe('awaiting_approval');
      telegram.say('yes');
      await chat().ended();
      expect(await runs()).toBe(1);
    },
  );
});

it('tells a stranger their id once, and stores nothing that they say', async () => {
  const { server, telegram, model } = await rig.start();
  telegram.say('talk among strangers', STRANGER, { chat: GROUP });
  telegram.say('/start', STRANGER);
  telegram.say('let me in', STRANGER);
  await until(() => server.logs.some(({ user }) => user === STRANGER));
  await server.restart();
  telegram.say('let me in', STRANGER);
  await telegram.confirmed();
  telegram.say('@PipBot let me in', STRANGER, { chat: GROUP });
  await telegram.showing(2);
  await sleep(100);
  expect(telegram.texts).toEqual([
    expect.stringContaining('Your id is 99.'),
    expect.stringMatching(/99.*-500/),
  ]);
  expect([model.plans, await tablesThatMention(server, 'let me in')]).toEqual([[], []]);
});
