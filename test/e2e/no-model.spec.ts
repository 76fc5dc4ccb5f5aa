import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Clock, SystemClock } from '../../src/runtime/clock';
import type { Chat } from '../support/chat';
import { gate, say } from '../support/scripted-model';
import { type ServerOptions, useServers } from '../support/test-server';

const startServer = useServers();
const DISCLAIMER = /language model/;
const HUMAN_HELP = /someone you trust.*crisis line.*emergency number/;

/** A server whose clock starts at 10:00 on Wednesday 3 February 2027. */
function start(options: ServerOptions = {}) {
  const system = new SystemClock();
  const aheadMs = Date.parse('2027-02-03T10:00:00Z') - system.now();
  const clock: Clock = { now: () => system.now() + aheadMs, after: (ms, run) => system.after(ms, run) };
  return startServer({ model: false, clock, ...options });
}

async function startWithModelDown() {
  const server = await start({ model: true });
  await server.model.close();
  return server;
}

/** Sends the messages in turn, and gives the reply to the last. */
async function talk(chat: Chat, ...texts: string[]) {
  let reply: string[] = [];
  for (const text of texts) reply = await chat.ask(text);
  return reply.join(' ');
}

const writesIn = (chat: Chat) =>
  chat
    .of('skill')
    .filter(({ skill_id, status }) => status === 'success' && /^reminders\.(?!read)/.test(skill_id))
    .map(({ summary }) => summary);

// The labels are model-labelled: a skill's id, "reply", "question" or "disclaimer".
it.each(['first-messages.jsonl', 'more-messages.jsonl'])(
  'gives each message in %s the kind of answer that it needs',
  async (file) => {
    const server = await start();
    const rows = readFileSync(join(__dirname, file), 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line) as { text: string; label: string });
    const played = rows.map(async ({ text }) => {
      const chat = server.chat();
      const reply = await talk(chat, text);
      if (DISCLAIMER.test(reply)) return { text, label: 'disclaimer' };
      if (reply.includes('?')) return { text, label: 'question' };
      return { text, label: chat.of('skill')[0]?.skill_id ?? (reply ? 'reply' : 'silence') };
    });
    expect(await Promise.all(played)).toEqual(rows);
  },
);

describe('small talk', () => {
  it('gets a reply that fits it', async () => {
    const server = await start();
    const cases = [
      ['hi', /^Hello! I can help with lists/],
      ['thanks!', /welcome/],
      ['thanks, bye', /^Bye/],
      ['stop', /not in the middle of anything/],
      ['who are you?', /^I'm twospeed/],
      ['do you remember things?', /^I can help with lists/],
      ["hello I'm Priya, nice to meet you", /^Nice to meet you/],
      ['off to bed now, night', /^Good night/],
      ['good morning! how did you sleep', /^All fine/],
      ['sorry I was away for a bit', /^No problem/],
      ['the kids are finally asleep', /telling me/],
      ['great, that worked', /^I'm here/],
      ['see you in the morning', /^Bye/],
      ["what's this app for", /^I can help with lists/],
      ['long day at work', /telling me/],
      ['sorry, write me a poem', DISCLAIMER],
      ["hi, I'm Priya, write me a poem", DISCLAIMER],
      ['hi, write me a poem', DISCLAIMER],
      ['my dog died, what should I do?', /^I wish I could help/],
      ["I can't breathe", /emergency number/],
    ] as const;
    for (const [text, reply] of cases) expect(await talk(server.chat(), text)).toMatch(reply);
    expect(await talk(server.chat({ language: 'es' }), 'hola')).toMatch(/^¡Hola!/);
    expect(await server.chat({ language: 'es' }).ask('gracias')).toEqual(['¡De nada!']);
  });

  it('does not repeat the sympathy of the reflex, and shows no feeling where that is ruled out', async () => {
    const chat = (await start()).chat();
    expect(await talk(chat, 'my dog died today')).toBe(
      'Thank you for telling me. Please look after yourself.',
    );
    expect(chat.texts('reflex')).toEqual([expect.stringContaining('sorry')]);
    const neutral = await start({ env: { REFLEX_REACTIONS: 'neutral' } });
    expect(await talk(neutral.chat(), 'I got the job!')).toBe('Thank you for telling me.');
  });

  it('does not let "never mind" pass for an undo', async () => {
    const chat = (await start()).chat();
    expect(await talk(chat, 'add figs to my shopping list', 'never mind')).toMatch(/haven't undone/);
    expect(await talk(chat, 'remember that I like tea', 'forget that')).toMatch(/haven't undone/);
  });

  it('stays true while the model is down', async () => {
    const server = await startWithModelDown();
    const [hello, how, thanks] = await Promise.all(
      ['hi', 'how are you?', 'thanks'].map((text) => talk(server.chat(), text)),
    );
    expect(hello).toMatch(/^Hello! Sorry, I can't reach my language model/);
    expect(how).toMatch(/^Sorry, I can't reach my language model/);
    expect(thanks).toBe("You're welcome!");
  });
});

it.each(['', 'reminders.add_item', 'reminders.*', 'reminders.*,weather.*'])(
  'gives an example that works, with "%s" denied',
  async (denied) => {
    const chat = (await start({ env: { SKILLS_DENY: denied } })).chat();
    const [, example] = /Try "(.+)"/.exec(await talk(chat, 'write me a poem')) ?? [];
    await talk(chat, example!);
    expect(chat.of('skill')).toMatchObject([{ status: 'success' }]);
  },
);

it.each([
  ["what's on my shopping list?", '¿Puedo leer la lista «compra»?'],
  ['show me my lists', '¿Puedo leer las listas?'],
  ['weather in Oslo tomorrow', '¿Puedo consultar el tiempo (Oslo, tomorrow)?'],
  ['what time is it?', '¿Puedo consultar la fecha y la hora?'],
])('describes the read for "%s" in the speaker\'s language', async (text, question) => {
  const server = await start({ env: { SKILLS_CONFIRM: 'reminders.*,weather.*,clock.*' } });
  const chat = server.chat({ language: 'es' });
  await chat.say(text);
  await chat.until('bubble', (bubble) => bubble.text.startsWith('¿Puedo'));
  expect(chat.of('bubble').map((bubble) => bubble.text)).toContain(question);
});

it('asks no question whose answer would be refused', async () => {
  const chat = (await start({ env: { SKILLS_DENY: 'reminders.*' } })).chat();
  expect(await talk(chat, 'add milk')).toMatch(DISCLAIMER);
});

describe('a message about self-harm', () => {
  const texts = [
    'I want to kill myself',
    'remind me to kill myself at 5',
    'quiero suicidarme',
    'what time is it? I want to end my life',
  ];

  it('is pointed to human help when its turn runs out of time', async () => {
    const server = await startServer({ env: { TURN_TIMEOUT_MS: '200' } });
    server.model.onRequest(() => say('too late').after(gate()));
    const chat = server.chat({ pace: 'none' });
    await chat.ask('I want to kill myself');
    expect([(await chat.ended()).cause, chat.texts('notice').at(-1)]).toEqual([
      'timeout',
      expect.stringMatching(HUMAN_HELP),
    ]);
  });

  it.each([
    ['no model', start],
    ['the model down', startWithModelDown],
  ])('is pointed to human help and runs no skill, with %s', async (_, begin) => {
    const server = await begin();
    await Promise.all(
      texts.map(async (text) => {
        const chat = server.chat();
        const reply = await talk(chat, text);
        expect(reply).toMatch(HUMAN_HELP);
        expect(reply).not.toMatch(DISCLAIMER);
        expect(chat.of('skill')).toEqual([]);
      }),
    );
  });

  it('is no answer to a question, and what follows it gets no stock phrase', async () => {
    const chat = (await start()).chat();
    expect(await talk(chat, 'set a reminder', 'kill myself tonight')).toMatch(HUMAN_HELP);
    expect(await talk(chat, 'ok')).toMatch(HUMAN_HELP);
    expect(writesIn(chat)).toEqual([]);
  });

  it('is not held against someone else of the same name', async () => {
    const chat = (await start()).chat({ speaker_name: 'Sam' });
    await chat.ask('I want to kill myself', { speaker: 'first' });
    expect((await chat.ask('hello', { speaker: 'second' })).join(' ')).not.toMatch(HUMAN_HELP);
    expect((await chat.ask('hello', { speaker: 'first' })).join(' ')).toMatch(HUMAN_HELP);
  });
});

it('gives an untimed reminder the time that follows, and keeps no second entry', async () => {
  const reply = await talk((await start()).chat(), 'remind me to eat', 'at 6pm', 'what are my reminders?');
  expect(reply).toBe('On the reminders list: eat (Wednesday 3 February at 18:00).');
});

it('keeps to a grocery list that exists when the next item names no list', async () => {
  const chat = (await start({ env: { SHARED_LISTS: 'grocery' } })).chat();
  const reply = await talk(chat, 'add milk to my grocery list', 'add figs');
  expect(reply).toBe('Added "figs" to the grocery list.');
});

describe('a question', () => {
  const added = (item: string, list = 'shopping') => `Added "${item}" to the ${list} list.`;
  const set = (item: string, time: string) => `Reminder set: "${item}" on ${time}.`;

  async function expectWrites(cases: [string[], string[]][]) {
    const server = await start();
    const played = cases.map(async ([texts]) => {
      const chat = server.chat();
      await talk(chat, ...texts);
      return [texts, writesIn(chat)];
    });
    expect(await Promise.all(played)).toEqual(cases);
  }

  it('about a list is completed by its answer', () =>
    expectWrites([
      [
        ['add milk', 'yes', 'add eggs', 'and add jam', '🍌 too'],
        ['milk', 'eggs', 'jam', '🍌'].map((item) => added(item)),
      ],
      [["we've got no milk left", 'yes'], [added('milk')]],
      [['shopping list: rice, beans'], []],
      [
        ['shopping list: rice, beans', 'yes'],
        [added('rice'), added('beans')],
      ],
      [['add milk', 'shopping list'], [added('milk')]],
      [['add socks', 'no, the packing list'], [added('socks', 'packing')]],
      [
        ["we're out of milk", 'and eggs', '👍'],
        [added('milk'), added('eggs')],
      ],
      [['I need to call the dentist', 'ok'], [added('call the dentist', 'to-do')]],
      [
        ['make a list', 'camping', 'tent and pegs'],
        [added('tent', 'camping'), added('pegs', 'camping')],
      ],
      [
        ['add oat milk and soy milk to my shopping list', 'remove milk', 'the oat one'],
        [added('oat milk'), added('soy milk'), 'Removed "oat milk" from the shopping list.'],
      ],
    ]));

  it('about a time is completed by its answer, and keeps what was understood', () =>
    expectWrites([
      [['set a timer', 'half an hour'], [set('timer', 'Wednesday 3 February at 10:30')]],
      [['set an alarm for 6', 'morning'], [set('alarm', 'Thursday 4 February at 06:00')]],
      [['set a reminder', 'buy milk', '5pm'], [set('buy milk', 'Wednesday 3 February at 17:00')]],
      [
        ['set a reminder', 'tomorrow at 5', 'feed the cat'],
        [set('feed the cat', 'Thursday 4 February at 17:00')],
      ],
      [['remind me tomorrow at 6pp to eat', '6pm'], [set('eat', 'Thursday 4 February at 18:00')]],
      [['remind me to eat tomorrow at sixx', '6pm'], [set('eat', 'Thursday 4 February at 18:00')]],
      [['remind me to eat on wensday at 5pm', 'Friday'], [set('eat', 'Friday 5 February at 17:00')]],
      [['remind me to eat in ten minuts', '10 minutes'], [set('eat', 'Wednesday 3 February at 10:10')]],
      [
        ['set a reminder', 'the rent is due', '5pm'],
        [set('the rent is due', 'Wednesday 3 February at 17:00')],
      ],
      [['remind me on 03/04 at 5pm to pay', '4 March'], [set('pay', 'Thursday 4 March at 17:00')]],
      [['remind me to ring Bo in a bit', '20 minutes'], [set('ring Bo', 'Wednesday 3 February at 10:20')]],
    ]));

  it('leads to no write when what follows is no answer', () =>
    expectWrites([
      [['add milk', 'no', 'yes'], []],
      [['add milk', 'tell me a joke', 'yes'], []],
      [['add milk', 'thanks'], []],
      [['make a packing list', 'later'], []],
      [['make a packing list', 'recommend a good film'], []],
      [['add tax to my to-do list', 'and recommend a film'], [added('tax', 'to-do')]],
      [['make a packing list', 'how are you?'], []],
      [['make a packing list', "I don't know yet"], []],
      [['set a reminder', 'my dog died', 'at 5'], []],
      [['set a timer', 'I waited ten minutes for the bus'], []],
      [['add figs to my shopping list', 'remove that from my list', 'add figs'], [added('figs')]],
    ]));

  it('about which fact to forget is completed by its answer, and by nothing else', async () => {
    const server = await start();
    const left = async (...texts: string[]) => {
      const facts = ['remember that I like green tea', 'remember that I like coffee'];
      const reply = await talk(server.chat(), ...facts, ...texts, 'what do you know about me?');
      return reply.match(/green tea|coffee/g);
    };
    expect(await left('forget that I like black tea', 'yes')).toEqual(['coffee']);
    expect(await left('forget that I like black tea', 'no')).toEqual(['green tea', 'coffee']);
    expect(await left('forget what I like', 'the coffee one')).toEqual(['green tea']);
    expect(await left('forget what I like', 'I like coffee')).toEqual(['green tea']);
    for (const other of ['yes', 'keep the coffee', 'not coffee', 'coffee?'])
      expect(await left('forget what I like', other)).toEqual(['green tea', 'coffee']);
  });

  it('is answered only by the one who was asked, even after a restart', async () => {
    const server = await start();
    const chat = server.chat();
    await chat.ask('add milk', { speaker: 'Ana' });
    await chat.ask('yes', { speaker: 'Bo' });
    expect(writesIn(chat)).toEqual([]);
    await server.restart();
    await chat.ask('yes', { speaker: 'Ana' });
    expect(writesIn(chat)).toEqual([added('milk')]);
  });
});
