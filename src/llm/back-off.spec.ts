import { httpError } from '../../test/support/scripted-model';
import { clientRig, useScriptedModel } from '../../test/support/scripted-model/client-rig';
import { settle } from '../../test/support/virtual-clock';

const server = useScriptedModel();
const turnWith = (timeLeftMs: number) => ({
  turn: { conversationId: 'c', id: 't', timeLeftMs: () => timeLeftMs },
});

it('holds every call until Retry-After has passed, and lets them back spread out', async () => {
  const rig = clientRig(server, { MODEL_FIRST_TOKEN_TIMEOUT_MS: '999999' });
  const opensAt = rig.clock.now() + 30_000;
  server.onRequest(() =>
    rig.clock.now() < opensAt ? httpError(429, 'Slow down', { 'retry-after': '30' }) : undefined,
  );
  const sentAt: number[] = [];
  const ask = () => rig.plan({ ...turnWith(120_000), onUsage: () => sentAt.push(rig.clock.now()) });
  const first = ask();
  while (rig.lines.length === 0) await settle();
  const results = await rig.retrying(Promise.all([first, ...Array.from({ length: 199 }, ask)]), 60_000);
  expect(new Set(results.map(({ kind }) => kind))).toEqual(new Set(['completed']));
  expect(server.requests).toHaveLength(201);
  expect(Math.min(...sentAt.slice(1))).toBeGreaterThanOrEqual(opensAt);
  expect(new Set(sentAt).size).toBeGreaterThan(100);
});

it.each([
  [{ 'retry-after': '2' }, 2000],
  [{ 'retry-after-ms': '700' }, 700],
  [{ 'retry-after': 'soon' }, 500],
])('waits as %j asks', async (headers, waitMs) => {
  server.onPlan(httpError(429, 'Slow down', headers));
  const rig = clientRig(server);
  const start = rig.clock.now();
  expect(await rig.retrying(rig.plan())).toMatchObject({ kind: 'completed' });
  expect(rig.clock.now() - start).toBeGreaterThanOrEqual(waitMs);
  expect(rig.clock.now() - start).toBeLessThanOrEqual(1.25 * waitMs);
});

it('fails a call at once, and unsent, when its turn cannot wait that long', async () => {
  server.onRequest(() => httpError(503, 'Busy', { 'retry-after': '30' }));
  const rig = clientRig(server);
  for (let count = 0; count < 2; count++)
    expect(await rig.plan(turnWith(20_000))).toMatchObject({ reason: 'unreachable' });
  expect(server.requests).toHaveLength(1);
});

it.each(['3600', 'Fri, 01 Jan 2100 00:00:00 GMT'])(
  'lets Retry-After: %s cost one turn, not all of them',
  async (after) => {
    server.onPlan(httpError(429, 'Slow down', { 'retry-after': after }));
    const rig = clientRig(server);
    expect(await rig.plan()).toMatchObject({ reason: 'unreachable' });
    expect(await rig.plan()).toMatchObject({ kind: 'completed' });
  },
);
