import { Client } from 'pg';
import { findTarget } from '../../src/store/postgres-target';
import { failuresOf } from '../soak/evidence';
import { soak } from '../soak/soak';
import { Deployment } from '../support/deployment';
import { eventually } from '../support/eventually';
import { call, gate, say, stall } from '../support/scripted-model';
import type { ServerProcess } from '../support/server-process';

jest.setTimeout(180_000);

const PROMISED_TAKEOVER_MS = 10_000;

describe('a surviving instance', () => {
  let deployment: Deployment;
  let survivor: ServerProcess;
  let doomed: ServerProcess;

  const both = (id: string) =>
    [doomed.chat({ pace: 'none' }, { id }), survivor.chat({ pace: 'none' }, { id })] as const;
  const query = (statement: string) => deployment.postgres!.query(statement);

  beforeAll(async () => {
    deployment = await Deployment.create('postgres');
    survivor = await deployment.start();
  });
  beforeEach(async () => {
    deployment.model.reset();
    doomed = await deployment.start();
  });
  afterEach(async () => {
    doomed.thaw();
    await doomed.kill('SIGTERM');
    expect((await survivor.request('GET', '/v1/audit/verify')).body).toMatchObject({ valid: true });
    expect([...survivor.faults, ...doomed.faults, ...deployment.model.violations]).toEqual([]);
  });
  afterAll(() => deployment.close());

  it('carries on the turns of a killed one within 10 s, and first takes a "stop" that waited', async () => {
    const plan = deployment.forgetfulPlanner();
    deployment.model.onRequest((request) => {
      const waits = deployment.senderOf(request) === doomed && request.lastUser !== 'pay Rae';
      return waits ? stall() : request.isPlan ? plan(request) : undefined;
    });
    deployment.holdBank('Rae');
    const [thinking, running, stopped] = [both('thinking'), both('running'), both('stopped')];
    await Promise.all([thinking[0].say('pay Tia'), running[0].say('pay Rae'), stopped[0].say('pay Sol')]);
    await eventually(() => deployment.runs('Rae') === 1);
    const killedAt = Date.now();
    await doomed.kill();

    await stopped[1].say('stop');
    expect(await stopped[1].ended()).toMatchObject({ state: 'cancelled' });
    expect(await thinking[1].ended()).toMatchObject({ state: 'completed' });
    const lost = await running[1].until('skill');
    expect(lost.status).toBe('unknown');
    expect(Date.parse(lost.at) - killedAt).toBeLessThan(PROMISED_TAKEOVER_MS);
    await running[1].until('approval');
    expect(['Tia', 'Rae', 'Sol'].map((to) => deployment.runs(to))).toEqual([1, 1, 0]);
  });

  it('has no lease to wait out after SIGTERM', async () => {
    deployment.model.onRequest((request) => (deployment.senderOf(request) === doomed ? stall() : undefined));
    const [there, here] = both('handed over');
    await there.say('a story');
    expect(await doomed.kill('SIGTERM')).toBe(0);
    expect(await query('select from instances')).toHaveLength(1);
    expect(await here.ended()).toMatchObject({ state: 'completed' });
    expect(here.texts('reply')).toEqual(['ok']);
  });

  it('is not held up by one frozen in the middle of a transaction, which wakes with no say', async () => {
    const [early, late] = [gate(), gate()];
    deployment.model.onRequest((request) => {
      if (deployment.senderOf(request) !== doomed)
        return request.lastUser === 'pay Eve' ? undefined : say('awake');
      if (!request.isPlan) return say('from the frozen one');
      return call('bank_pay', { to: 'Zed' }).after(request.lastUser === 'early' ? early : late);
    });
    const [granting, thinking] = [both('granting'), both('frozen')];
    await Promise.all([granting[0].say('early'), thinking[0].say('late')]);
    await Promise.all([early.reached, late.reached]);

    // It freezes while it waits for the audit chain's lock, and so is left holding that, with a grant half stored.
    const rival = new Client(deployment.postgres!.url);
    await rival.connect();
    const { locks } = await findTarget(deployment.postgres!.url);
    await rival.query(`select pg_advisory_lock(${locks.audit})`);
    early.open();
    const waiting = `select from pg_locks join pg_stat_activity using (pid)
      where (classid::bigint << 32) | objid::bigint = ${locks.audit} and not granted and datname = current_database()`;
    await eventually(async () => (await query(waiting)).length > 0);
    doomed.freeze();
    await rival.end();
    late.open();

    deployment.model.onPlan(call('bank_pay', { to: 'Eve' }));
    await both('bystander')[1].ask('pay Eve');
    expect(deployment.runs('Eve')).toBe(1);
    await Promise.all([granting[1].ended(), thinking[1].ended()]);
    const logs = () =>
      query(`select * from events where conversation_id in ('granting', 'frozen') order by cursor`);
    const before = await logs();

    doomed.thaw();
    await eventually(async () => (await query('select from instances')).length === 2);
    expect(await thinking[0].view()).toMatchObject({ state: 'idle' });
    expect(await logs()).toEqual(before);
    expect(thinking[1].texts('reply')).toEqual(['awake']);
    expect(deployment.runs('Zed')).toBe(0);
    const grants = `select conversation_id from audit where entry like '%"grant"%' and conversation_id in ('granting', 'frozen')`;
    expect(await query(grants)).toEqual([]);
    expect(await thinking[0].ask('and now?')).toEqual(['awake']);
  });
});

it('loses nothing and repeats nothing over a few kills among three instances', async () => {
  const { evidence } = await soak({ engine: 'postgres', kills: 2, seed: 1 });
  expect(evidence.acknowledged.length).toBeGreaterThan(0);
  expect(failuresOf(evidence)).toEqual({});
});
