import { sql } from 'kysely';
import { ConversationStore } from '../../src/store/conversation-store';
import { Database } from '../../src/store/database';
import { eventually } from '../support/eventually';
import { PuppetSkill } from '../support/puppet-skill';
import { call, gate, say, stall } from '../support/scripted-model';
import { type TestServer, useServers } from '../support/test-server';

const start = useServers();

const run = (server: TestServer, statement: string) => sql.raw(statement).execute(server.app.get(Database));

/** @returns what lets writes through again. */
async function refuseWrites(server: TestServer) {
  await run(
    server,
    `create trigger refuse before insert on events begin select raise(abort, 'refused'); end`,
  );
  return () => run(server, 'drop trigger refuse');
}

const failedWrites = ({ logs }: TestServer) =>
  logs.filter(({ msg }) => msg === 'A write to the database failed');

describe('when the database cannot be written', () => {
  it('a full disk is a 503 that stores nothing, and the same event is taken once there is room', async () => {
    const server = await start();
    const chat = server.chat();
    await chat.ask('hello');
    await run(server, 'pragma max_page_count = 1');
    const event = { id: 'm1', text: 'long '.repeat(3000) };
    const refused = await chat.post(event);
    expect(refused.status).toBe(503);
    expect(refused.headers.get('retry-after')).toBe('1');
    expect(failedWrites(server)[0]).toMatchObject({ cause: expect.stringContaining('disk is full') });
    expect((await chat.sync()).of('message')).toHaveLength(1);

    await run(server, 'pragma max_page_count = 1000000');
    const { turn_id } = await chat.send('message', event);
    expect(await chat.ended(turn_id)).toMatchObject({ state: 'completed' });
    expect(chat.of('message')).toHaveLength(2);
  });

  it('no skill runs unrecorded, and the turn carries on by itself afterwards', async () => {
    const skill = new PuppetSkill('door.unlock');
    const server = await start({ skills: [skill], env: { RESPONSE_OVERLAP: 'false' } });
    const thinking = gate();
    server.model.onPlan(call('door_unlock').after(thinking), call('door_unlock'));
    const chat = server.chat();
    await chat.say('unlock the door');
    await run(
      server,
      `create trigger refuse before insert on audit begin select raise(abort, 'refused'); end`,
    );
    thinking.open();
    await eventually(() => failedWrites(server).length > 0);
    expect(skill.runs).toEqual([]);

    await run(server, 'drop trigger refuse');
    expect(await chat.ended()).toMatchObject({ state: 'completed' });
    expect(skill.runs).toHaveLength(1);
  });

  it.each([{ text: 'stop' }, { type: 'cancel', id: 'c1' }])(
    '%j gets a 503 and still stops the turn',
    async (stop) => {
      const skill = new PuppetSkill('door.unlock');
      const server = await start({ skills: [skill] });
      server.model.onPlan(call('door_unlock').after(gate()), call('door_unlock'));
      const chat = server.chat();
      await chat.say('unlock the door');
      const plan = await server.model.planAt(0);
      const mend = await refuseWrites(server);
      expect((await chat.post(stop)).status).toBe(503);
      await plan.closed;
      await eventually(() => failedWrites(server).length > 1);

      await mend();
      expect(await chat.ended()).toMatchObject({ state: 'cancelled' });
      expect(skill.runs).toEqual([]);
    },
  );

  it('a stop that got a 503 also keeps back the bubbles that fell due meanwhile', async () => {
    const server = await start({ env: { MIN_BURST_DELAY_MS: '1900' } });
    server.model.onAnswer(say('Oh wow, nice!\n\nHere is the rest.'));
    const chat = server.chat();
    await chat.say('a story');
    await chat.bubble('reply');
    const mend = await refuseWrites(server);
    expect((await chat.post({ text: 'stop' })).status).toBe(503);
    await mend();
    expect(await chat.ended()).toMatchObject({ state: 'cancelled' });
    expect(chat.texts('reply')).toEqual(['Oh wow, nice!']);
  });
});

it('carries on a turn whose first read after a restart fails', async () => {
  const server = await start();
  server.model.onPlan(stall());
  const chat = server.chat();
  await chat.say('a story');
  await server.model.planAt(0);
  const load = jest.spyOn(ConversationStore.prototype, 'load').mockRejectedValueOnce(new Error('no'));
  await server.restart();
  expect(load).toHaveBeenCalledTimes(1);
  load.mockRestore();
  expect(await chat.ended()).toMatchObject({ state: 'completed' });
});
