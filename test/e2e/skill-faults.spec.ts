import { PuppetSkill } from '../support/puppet-skill';
import { call } from '../support/scripted-model';
import { useServers } from '../support/test-server';

const start = useServers();

it('tells the person of a write that threw, and asks before running it again', async () => {
  const skill = new PuppetSkill('table.book');
  const run = jest.spyOn(skill, 'run').mockImplementation(() => {
    throw new Error('socket hang up');
  });
  const server = await start({ skills: [skill] });
  const chat = server.chat();
  server.model.onPlan(call('table_book'));
  await chat.ask('book a table');
  expect(chat.of('skill')).toMatchObject([{ status: 'unknown' }]);
  expect(chat.texts('notice')).toEqual([expect.stringContaining("can't tell whether it went through")]);

  server.model.onPlan(call('table_book'));
  await chat.say('book a table');
  expect(await chat.until('approval')).toMatchObject({ state: 'pending' });
  expect(run).toHaveBeenCalledTimes(1);
});

it('stores a result that JSON cannot hold, and carries on after a restart', async () => {
  const details: Record<string, unknown> = {
    total: 7n,
    deep: JSON.parse('['.repeat(9000) + ']'.repeat(9000)),
  };
  details.self = details;
  const skill = new PuppetSkill('shop.order');
  jest.spyOn(skill, 'run').mockResolvedValue({ status: 'success', summary: 'Ordered.', details });
  const server = await start({ skills: [skill] });
  const chat = server.chat();
  server.model.onPlan(call('shop_order'));
  await chat.ask('order figs');
  expect(chat.of('skill')).toMatchObject([
    { status: 'success', details: { total: '7', self: '… (circular)' } },
  ]);
  await server.restart();
  await chat.ask('tell me about that order');
  expect(chat.of('turn').filter(({ state }) => state === 'completed')).toHaveLength(2);
  expect(server.logs.filter(({ level }) => level >= 50)).toEqual([]);
});
