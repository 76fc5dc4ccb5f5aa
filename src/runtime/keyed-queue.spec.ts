import { VirtualClock } from '../../test/support/virtual-clock';
import { sleep } from './clock';
import { KeyedQueue, type KeyedQueueLimits } from './keyed-queue';

const JOB_MS = 100;

function queueWith(limits: KeyedQueueLimits) {
  const clock = new VirtualClock(0);
  const stop = new AbortController();
  const started: string[] = [];
  const queue = new KeyedQueue(limits, clock, stop.signal, (id) => {
    started.push(`${id} at ${clock.now()}`);
    return sleep(clock, JOB_MS);
  });
  return { queue, clock, stop, started };
}

it('rests a conversation between jobs, however often it is added, and serves others meanwhile', async () => {
  const { queue, clock, started } = queueWith({ atOnce: 1, waiting: 10, restMs: 1000 });
  for (const id of ['a', 'a', 'a', 'b']) queue.add(id);
  await clock.advance(5000);
  expect(started).toEqual(['a at 0', 'b at 100', 'a at 1100']);
});

it('drops the longest waiting when there is no room', async () => {
  const { queue, clock, started } = queueWith({ atOnce: 2, waiting: 2, restMs: 0 });
  for (const id of ['a', 'b', 'c', 'd', 'e']) queue.add(id);
  await clock.advance(5000);
  expect(started).toEqual(['a at 0', 'b at 0', 'd at 100', 'e at 100']);
});

it('starts nothing once it is stopped', async () => {
  const { queue, clock, stop, started } = queueWith({ atOnce: 1, waiting: 10, restMs: 0 });
  for (const id of ['a', 'b']) queue.add(id);
  stop.abort();
  await clock.advance(5000);
  expect(started).toEqual(['a at 0']);
});
