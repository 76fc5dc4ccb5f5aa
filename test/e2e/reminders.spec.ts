import { type Clock, SystemClock } from '../../src/runtime/clock';
import { useServers } from '../support/test-server';

const start = useServers();

describe('reminders', () => {
  it('come on a running server', async () => {
    const chat = (await start({ model: false })).chat();
    await chat.ask('remind me to stretch in 1 second');
    expect(await chat.bubble('notice')).toMatchObject({
      turn_id: null,
      text: expect.stringMatching(/^Reminder: stretch/),
    });
  });

  it('that came due while the server was down come late, and not again at the next start', async () => {
    const system = new SystemClock();
    let aheadMs = 0;
    const clock: Clock = { now: () => system.now() + aheadMs, after: (ms, run) => system.after(ms, run) };
    const server = await start({ model: false, clock });
    const chat = server.chat();
    await chat.ask('remind me to call Bo in 2 hours');
    await chat.ask('remind me to drink water every 5 hours');
    await chat.ask('remind me to go to bed in 17 hours');

    await server.app.close();
    aheadMs = 16.5 * 3_600_000;
    await server.boot();
    await chat.bubble('notice', 1);

    await server.app.close();
    aheadMs = 18.5 * 3_600_000;
    await server.boot();
    await chat.bubble('notice', 2);
    expect((await chat.sync()).texts('notice')).toEqual([
      expect.stringMatching(/^Reminder: call Bo \(14 hours late: it was due on [^,]+\)$/),
      expect.stringMatching(/^Reminder: drink water \(11 hours late: .+, and again since\)$/),
      expect.stringMatching(/^Reminder: go to bed \(1 hour late/),
    ]);
  });
});
