import assert from 'node:assert/strict';
import { createRequire } from 'node:module';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';

// `npm run test:clients`: other people's libraries as clients of the OpenAI front.

const require = createRequire(import.meta.url);
require('reflect-metadata');
require('../compare/peers.ts').installPeers();
const { PuppetSkill } = require('../../support/puppet-skill.ts');
const { call, gate, say } = require('../../support/scripted-model.ts');
const { TestServer } = require('../../support/test-server.ts');

const { createOpenAI } = await import('@ai-sdk/openai');
const { generateText, streamText } = await import('ai');
const { initializeLogger, voice } = await import('@livekit/agents');
const { LLM } = await import('@livekit/agents-plugin-openai');

const LIMIT = { timeout: 30_000 };

initializeLogger({ pretty: false, level: 'error' });

/** A server whose first plan books a table, once `planning` is opened. */
async function start(t, policy = 'allow') {
  const book = new PuppetSkill('table.book', { policy });
  const server = await TestServer.start({ skills: [book], env: { API_KEYS: 'key', MEDIUM: 'speech' } });
  t.after(() => server.close());
  const planning = gate();
  server.model.onPlan(call('table_book').after(planning)).onAnswer(say('It is booked. Enjoy!'));
  const log = server.chat({}, { id: 'openai:ana', key: 'key' });
  return { book, planning, log, connection: { baseURL: `${server.url}/v1`, apiKey: 'key' } };
}

test('the Vercel AI SDK gets the reaction first, is asked for approval, and gives it', LIMIT, async (t) => {
  const { book, planning, connection } = await start(t, 'confirm');
  const model = createOpenAI({ ...connection, headers: { 'X-Conversation-Id': 'ana' } }).chat('twospeed');
  const messages = [{ role: 'user', content: 'book a table' }];
  const result = streamText({ model, messages });
  for await (const piece of result.textStream) if (piece === 'one sec.') planning.open();
  assert.match(await result.text, /^one sec\. +OK to .*\?$/);
  assert.equal(await result.finishReason, 'stop');
  assert.equal(book.runs.length, 0);

  messages.push(...(await result.response).messages, { role: 'user', content: 'yes' });
  assert.equal((await generateText({ model, messages })).text, 'It is booked. Enjoy!');
  assert.equal(book.runs.length, 1);
});

/** A text session, with no room and no audio, that has asked for a table and then interrupted the reaction. */
async function interruptedSession(t) {
  const rig = await start(t);
  const session = new voice.AgentSession({
    llm: new LLM({ ...rig.connection, model: 'twospeed', user: 'ana' }),
    vad: null,
    turnHandling: { turnDetection: 'manual', preemptiveGeneration: { enabled: false } },
  });
  let said = '';
  const reacted = gate();
  session.output.transcription = {
    async captureText(piece) {
      said += piece.text ?? piece;
      reacted.open();
    },
    flush() {},
    onAttached() {},
    onDetached() {},
  };
  await session.start({ agent: new voice.Agent({ instructions: 'Be brief.' }), record: false });
  const tell = async (userInput) => {
    said = '';
    await session.generateReply({ userInput }).waitForPlayout();
    return said.replace(/ +/g, ' ').trim();
  };

  const first = tell('book a table');
  await Promise.all([reacted.pass(), rig.planning.reached]);
  session.interrupt();
  assert.equal(await first, 'one sec.');
  assert.match(said, /\. +$/, 'It should have noticed the interruption at a space');
  await rig.log.until('turn', ({ state }) => state === 'paused');
  rig.planning.open();
  await setTimeout(300);
  assert.equal(rig.book.runs.length, 0);
  return { ...rig, tell: (text) => tell(text).finally(() => session.close()) };
}

test('a LiveKit session that is interrupted goes on at "mm-hm"', LIMIT, async (t) => {
  const { book, tell } = await interruptedSession(t);
  assert.equal(await tell('mm-hm'), 'It is booked. Enjoy!');
  assert.equal(book.runs.length, 1);
});

test('a LiveKit session that is interrupted books nothing after "stop"', LIMIT, async (t) => {
  const { book, log, tell } = await interruptedSession(t);
  assert.match(await tell('stop'), /\w/);
  assert.equal((await log.ended()).state, 'cancelled');
  assert.equal(book.runs.length, 0);
});
