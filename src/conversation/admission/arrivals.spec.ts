import { VirtualClock, settle } from '../../../test/support/virtual-clock';
import { Arrivals } from './arrivals';

function burst() {
  const clock = new VirtualClock();
  const arrivals = new Arrivals(clock);
  const started: string[] = [];
  const connect = async (count: number) => {
    for (let index = 0; index < count; index++) {
      arrivals.connected();
      await settle();
    }
  };
  const wait = (id: string, name = id) => arrivals.wait(id, () => Promise.resolve(started.push(name)));
  return { clock, arrivals, started, connect, wait };
}

it('takes connections that come apart for no burst', async () => {
  const { arrivals, connect } = burst();
  for (let index = 0; index < 20; index++) {
    await connect(1);
    await settle();
    expect(arrivals.crowded).toBe(false);
  }
});

it('holds new work while connections keep coming, and then starts it in order', async () => {
  const { arrivals, started, connect, wait } = burst();
  await connect(10);
  expect(arrivals.crowded).toBe(true);
  const ids = Array.from({ length: 30 }, (_, index) => `c${index}`);
  const all = Promise.all(ids.map((id) => wait(id)));
  await connect(10);
  expect(started).toEqual([]);
  await all;
  expect([started, arrivals.crowded]).toEqual([ids, false]);
});

it('starts what waits for a conversation at once when something else comes for it', async () => {
  const { arrivals, started, connect, wait } = burst();
  await connect(10);
  void Promise.all([wait('a'), wait('b', 'first'), wait('b', 'second')]);
  arrivals.release('b');
  expect(started).toEqual(['first', 'second']);
});

it('moves on under connections that never let up', async () => {
  const { clock, started, connect, wait } = burst();
  await connect(10);
  void wait('a');
  const later = clock.now() + 1000;
  jest.spyOn(clock, 'now').mockReturnValue(later);
  await connect(1);
  expect(started).toEqual(['a']);
});
