import { sql } from 'kysely';
import { Conversations } from '../../src/conversation/conversations';
import { ConversationHosts } from '../../src/conversation/hosting/conversation-hosts';
import { ON_POSTGRES } from '../support/postgres';
import { call, gate, httpError, say, stall } from '../support/scripted-model';
import { type TestServer, useServers } from '../support/test-server';

const start = useServers();

describe("a failed turn's closing event has its cause", () => {
  it.each([
    ['model_failed', {}, () => httpError(401)],
    ['model_unreachable', { OPENAI_BASE_URL: 'http://127.0.0.1:9/v1' }, () => stall()],
    ['too_many_steps', { MAX_PLAN_STEPS: '1' }, () => call('clock_now')],
    ['timeout', { TURN_TIMEOUT_MS: '100' }, () => stall()],
  ])('%s', async (cause, env, script) => {
    const server = await start({ env });
    server.model.onRequest((request) => (request.isPlan || cause !== 'too_many_steps' ? script() : stall()));
    const chat = server.chat();
    await chat.say('tell me a story');
    expect(await chat.ended()).toMatchObject({ state: 'failed', cause });
  });

  it('no_answer, and none for one that completes', async () => {
    const server = await start();
    const chat = server.chat();
    await chat.ask('tell me a story');
    expect(await chat.ended()).not.toHaveProperty('cause');
    server.model.onRequest((request) => (request.isPlan ? say('done') : httpError(401)));
    const { turn_id } = await chat.say('tell me another');
    expect(await chat.ended(turn_id)).toMatchObject({ state: 'failed', cause: 'no_answer' });
  });
});

describe('a turn that is cut off seven times', () => {
  async function cutOff(how: (server: TestServer, id: string) => Promise<unknown>) {
    const server = await start();
    const thinking = gate();
    server.model.onRequest(() => say('ok').after(thinking));
    const chat = server.chat();
    await chat.say('tell me a story');
    for (let count = 0; count < 7 && (await chat.view()).state === 'working'; count++)
      await how(server, chat.id);
    thinking.open();
    return chat.ended();
  }

  it('by clean restarts still completes', async () => {
    expect(await cutOff((server) => server.restart())).toMatchObject({ state: 'completed' });
  }, 90_000);

  it('by failed writes gives up', async () => {
    const ending = await cutOff((server, id) =>
      server.app.get(Conversations).notify(id, 'A notice', (tx) => sql`select from nowhere`.execute(tx)),
    );
    expect(ending).toMatchObject({ state: 'failed', cause: 'too_many_recoveries' });
  });

  it(ON_POSTGRES ? 'by takeovers still completes' : 'by crashes gives up', async () => {
    const ending = await cutOff((server, id) => {
      // Dropped with nothing stored, as by a process that dies or loses its lease.
      server.app.get(ConversationHosts).get(id).abandon();
      return Promise.resolve();
    });
    expect(ending).toMatchObject(ON_POSTGRES ? { state: 'completed' } : { cause: 'too_many_recoveries' });
  });
});
