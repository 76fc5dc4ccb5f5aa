import { sql } from 'kysely';
import { AuditChain } from '../../src/authority/audit-chain';
import { Conversations } from '../../src/conversation/conversations';
import type { Page } from '../../src/conversation/log/log-feed';
import { eventually } from '../support/eventually';
import { gate } from '../support/scripted-model';
import { useServers } from '../support/test-server';

const start = useServers();

async function pair() {
  const one = await start();
  return [one, await start({ env: { DATABASE_URL: one.postgres!.url } })] as const;
}

describe('writes that commit side by side', () => {
  it.each(['commits', 'fails'])(
    '/v1/events waits for an earlier cursor whose write %s later',
    async (ending) => {
      const [one, other] = await pair();
      const slow = gate();
      const late = one.app.get(Conversations).notify('slow', 'first', async (transaction) => {
        await sql`set local idle_in_transaction_session_timeout = 0`.execute(transaction);
        await slow.pass();
        if (ending === 'fails') throw new Error('It was not to be');
      });
      await slow.reached;
      // No writer waits for the slow one, even once readers do.
      const notify = (text: string) => other.app.get(Conversations).notify('quick', text);
      expect(await notify('second')).toBeUndefined();
      let page: Page | undefined;
      const reading = other.request<Page>('GET', '/v1/events').then(({ body }) => (page = body));
      const waiters = `select from pg_stat_activity where wait_event = 'advisory' and datname = current_database()`;
      await eventually(async () => page ?? (await one.postgres!.query(waiters)).length > 0);
      expect(await notify('third')).toBeUndefined();
      slow.open();
      await late;

      const { events, cursor } = await reading;
      const rest = (await other.request<Page>('GET', `/v1/events?after=${cursor}`)).body.events;
      const texts = [...events, ...rest].map((event) => event.type === 'bubble' && event.text);
      expect(texts).toEqual([...(ending === 'commits' ? ['first'] : []), 'second', 'third']);
    },
  );

  it('keep the audit chain valid', async () => {
    const servers = await pair();
    const append = (index: number) =>
      servers[index % 2]!.app.get(AuditChain).appendAlone({ kind: 'erasure', conversation_id: `c${index}` });
    await Promise.all(Array.from({ length: 60 }, (_, index) => append(index)));
    expect((await servers[0].request('GET', '/v1/audit/verify')).body).toMatchObject({
      valid: true,
      entries: 60,
    });
  });
});
