import { eventually } from '../support/eventually';
import { tablesThatMention } from '../support/stored';
import { useServers } from '../support/test-server';

const start = useServers();

it('is carried out by the leader, also in the memory of the instance that owns a conversation', async () => {
  const env = { RETENTION_DAYS: '0.00005' };
  const leader = await start({ env });
  const owner = await start({ env: { ...env, DATABASE_URL: leader.postgres!.url } });
  const chat = owner.chat({ pace: 'none' });
  await chat.ask('I like quinces', { id: 'quinces' });
  const leases = await leader.postgres!.query('select * from leases');
  await eventually(async () => (await tablesThatMention(leader, 'quinces')).length === 0);

  await chat.ask('what do I like?');
  expect(owner.model.plans.at(-1)!.text).not.toContain('quinces');
  expect(await leader.postgres!.query('select * from leases')).toEqual(leases);
  expect(owner.logs.filter(({ msg }) => msg.startsWith('Old messages'))).toEqual([]);
});
