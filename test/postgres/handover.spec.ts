import { stall } from '../support/scripted-model';
import { useServers } from '../support/test-server';

const start = useServers();

it('takes a request that was left for the last owner before the stop that came after it', async () => {
  const server = await start();
  server.model.onPlan(stall());
  const command = JSON.stringify({ kind: 'post', posting: { type: 'message', id: 'm1', text: 'book it' } });
  await server.postgres!.query(`insert into inbox (conversation_id, command) values ('left', '${command}')`);
  const chat = server.chat({}, { id: 'left' });
  expect((await chat.send('cancel')).receipt).toMatchObject({ sequence: 2 });
  expect(await chat.ended()).toMatchObject({ state: 'cancelled', message_ids: ['m1'] });
});
