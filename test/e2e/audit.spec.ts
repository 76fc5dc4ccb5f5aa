import { AuditChain } from '../../src/authority/audit-chain';
import { type AuditPage, StoppedClock, audit, verify, withDatabase } from '../support/authority';
import { eventually } from '../support/eventually';
import { PuppetSkill } from '../support/puppet-skill';
import { call } from '../support/scripted-model';
import { useServers } from '../support/test-server';

const start = useServers();
const DAY_MS = 86_400_000;

/** A grant and an outcome for conversation "a" on 3 February, and the same for "b" on the 4th. */
async function withFourEntries() {
  const clock = new StoppedClock();
  const server = await start({ clock, model: false });
  for (const id of ['a', 'b']) {
    await server.chat({ speaker: 'Ana', pace: 'none' }, { id }).ask('put figs on my shopping list');
    clock.time += DAY_MS;
  }
  return server;
}

it('says who asked, under which policy, and whether it ran, but not with what', async () => {
  const server = await withFourEntries();
  const entries = await audit(server);
  const hash = expect.stringMatching(/^[0-9a-f]{64}$/);
  const about = {
    conversation_id: 'a',
    speaker: 'Ana',
    skill_id: 'reminders.add_item',
    arguments_hash: hash,
  };
  expect(entries.slice(0, 2)).toMatchObject([
    { position: 1, at: '2027-02-03T12:00:00.000Z', kind: 'grant', policy: 'allow', ...about },
    { position: 2, kind: 'outcome', status: 'success', call_id: entries[0]!.call_id, ...about },
  ]);
  expect(JSON.stringify(entries)).not.toContain('figs');
  await server.restart();
  expect(await verify(server)).toEqual({ valid: true, entries: 4, head: entries[3]!.hash });
});

it('is filtered by conversation and date, and paged', async () => {
  const server = await withFourEntries();
  const positions = async (query: string) => (await audit(server, query)).map(({ position }) => position);
  expect(await positions('conversation_id=b')).toEqual([3, 4]);
  expect(await positions('from=2027-02-04')).toEqual([3, 4]);
  expect(await positions('to=2027-02-04T12:00:00Z')).toEqual([1, 2]);
  expect(await positions('conversation_id=a&from=2027-02-04')).toEqual([]);
  const { cursor } = (await server.request<AuditPage>('GET', '/v1/audit?limit=3')).body;
  expect(await positions(`after=${cursor}`)).toEqual([4]);
  for (const query of ['from=yesterday', 'limit=0', 'speaker=Ana']) {
    const { status, text } = await server.request('GET', `/v1/audit?${query}`);
    expect([status, text]).toEqual([400, expect.stringContaining(query.split('=')[0]!)]);
  }
});

it.each([
  ['an edited entry', `update audit set entry = replace(entry, 'Ana', 'Bo') where position = 3`, 3],
  ['an edited time', 'update audit set at = at + 1 where position = 4', 4],
  ['an edited conversation', `update audit set conversation_id = 'c' where position = 1`, 1],
  ['an entry that is no longer JSON', `update audit set entry = '{' where position = 2`, 2],
  ['a removed entry', 'delete from audit where position = 2', 2],
  [
    'a removed entry whose gap was closed',
    'delete from audit where position = 3; update audit set position = 3 where position = 4',
    3,
  ],
  [
    'two reordered entries',
    `update audit set position = 9 where position = 2; update audit set position = 2 where position = 3;
     update audit set position = 3 where position = 9`,
    2,
  ],
])('finds %s', async (_name, sql, position) => {
  const server = await withFourEntries();
  withDatabase(server, (database) => database.exec(sql));
  expect(await verify(server)).toMatchObject({ valid: false, first_bad_entry: position });
  expect((await audit(server)).length).toBeGreaterThanOrEqual(3);
});

it('shows a cut-off end only to someone who kept its head', async () => {
  const server = await withFourEntries();
  const { head } = await verify(server);
  withDatabase(server, (database) => database.exec('delete from audit where position > 2'));
  expect(await verify(server)).toEqual({
    valid: true,
    entries: 2,
    head: expect.not.stringMatching(String(head)),
  });
});

it('stays one chain under many writers with odd ids, and is checked to its end', async () => {
  const server = await start();
  const chain = server.app.get(AuditChain);
  const ids = Array.from({ length: 1001 }, (_, index) => `edge:\ud83c\0 ${index}`);
  await Promise.all(ids.map((id) => chain.appendAlone({ kind: 'erasure', conversation_id: id })));
  expect(await verify(server)).toMatchObject({ valid: true, entries: 1001 });
  withDatabase(server, (database) => database.exec('update audit set at = 0 where position = 1001'));
  expect(await verify(server)).toMatchObject({ valid: false, first_bad_entry: 1001 });
});

describe('no record, no effect', () => {
  it('has stored the grant by the time that the skill starts', async () => {
    const door = new PuppetSkill('door.open');
    const server = await start({ skills: [door] });
    let stored: unknown;
    door.run = () => {
      stored = withDatabase(server, (database) => database.prepare('select entry from audit').pluck().all());
      return Promise.resolve({ status: 'success', summary: 'Opened.' });
    };
    server.model.onPlan(call('door_open'));
    await server.chat().ask('open the door');
    expect(stored).toEqual([expect.stringContaining('"kind":"grant"')]);
  });

  it('runs nothing while entries cannot be written, and carries on when they can', async () => {
    const door = new PuppetSkill('door.open');
    const server = await start({ skills: [door] });
    withDatabase(server, (database) =>
      database.exec(`create trigger jam before insert on audit begin select raise(abort, 'jammed'); end`),
    );
    server.model.onPlan(call('door_open'));
    const chat = server.chat();
    await chat.post({ text: 'open the door' });
    await eventually(() => server.logs.some(({ msg }) => msg === 'An audit entry could not be stored'));
    expect(door.runs).toEqual([]);

    server.model.onPlan(call('door_open'));
    withDatabase(server, (database) => database.exec('drop trigger jam'));
    await chat.ended();
    expect(door.runs).toHaveLength(1);
    expect(await verify(server)).toMatchObject({ valid: true, entries: 2 });
  });
});

it('records no refusal for an approval that outlives a restart', async () => {
  const server = await start({ model: false });
  const chat = server.chat({ speaker: 'Ana', pace: 'none' });
  await chat.say('clear my shopping list');
  await eventually(async () => (await chat.view()).pending_approval);
  await server.restart();
  await chat.say('yes');
  await chat.ended();
  expect((await audit(server)).map(({ kind }) => kind)).toEqual(['grant', 'outcome']);
});
