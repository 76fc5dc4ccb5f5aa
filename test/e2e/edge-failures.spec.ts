import { sql } from 'kysely';
import { Database } from '../../src/store/database';
import { Relay } from '../support/relay';
import { gate, say, stall } from '../support/scripted-model';
import { type TestServer, useServers } from '../support/test-server';

const start = useServers();

/** Makes inserts into a table fail, as a full disk would. @returns what mends it. */
async function breakTable(server: TestServer, table: string) {
  const run = (statement: string) => sql.raw(statement).execute(server.app.get(Database));
  await run(`create trigger full before insert on ${table} begin select raise(abort, 'disk full'); end`);
  return () => run('drop trigger full');
}

describe('a message that was not stored gets 503', () => {
  it('when the write fails, and is answered when it is sent again', async () => {
    const server = await start();
    const relay = new Relay(server);
    const body = relay.body('hello');
    const mend = await breakTable(server, 'events');
    expect((await relay.post(body)).status).toBe(503);
    await mend();
    expect((await relay.post(body)).body.reply_text).toBe('ok');
  });

  it('over the rate limit', async () => {
    const relay = new Relay(await start({ env: { MAX_MESSAGES_PER_MINUTE: '1' } }));
    await relay.say('hello');
    const { status, headers, text } = await relay.post(relay.body('hello again'));
    expect([status, headers.has('retry-after')]).toEqual([503, true]);
    expect(text).toContain('MAX_MESSAGES_PER_MINUTE');
  });

  it('when the queue is full, which still leaves room for a stop', async () => {
    const server = await start({ env: { REFLEX_QUEUE_DEPTH: '1' } });
    const relay = new Relay(server);
    server.model.onPlan(stall());
    const ana = relay.ask('think hard', { sender: 'Ana' });
    await server.model.planAt(0);
    const bo = relay.ask('me next', { sender: 'Bo' });
    await relay.chat().until('message', ({ speaker }) => speaker === 'Bo');
    const refused = relay.body('and me', { sender: 'Cy' });
    expect((await relay.post(refused)).status).toBe(503);
    await relay.say('stop', { sender: 'Ana' });
    expect([await ana, await bo]).toEqual([[], ['ok']]);
    expect((await relay.post(refused)).body.reply_text).toBe('ok');
  });
});

it('a failure after the message was stored is a 200 with an apology, and loses no bubble', async () => {
  const server = await start();
  const relay = new Relay(server);
  const slow = gate();
  server.model.onAnswer(say('here').after(slow));
  const open = relay.ask('where is it');
  await slow.reached;
  const mend = await breakTable(server, 'collected');
  slow.open();
  expect(await open).toEqual([expect.stringMatching(/^Sorry/)]);
  await mend();
  expect(await (await relay.connect()).showing(1)).toEqual(['here']);
});
