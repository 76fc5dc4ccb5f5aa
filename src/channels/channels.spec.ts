import { VirtualClock } from '../../test/support/virtual-clock';
import { ChannelDirectory } from '../conversation/delivery/channel-directory';
import type { OutboxCommand } from '../conversation/delivery/outbox-commands';
import { sleep } from '../runtime/clock';
import { Channels } from './channels';

/** Shuts down while the outbox is taking `takeMs` to hand over a bubble. */
async function shutDownDuringTake(takeMs: number) {
  const clock = new VirtualClock(0);
  const settled: string[] = [];
  const outbox = async (_id: string, command: OutboxCommand) => {
    if (command.op === 'settle') return void settled.push(command.result.kind);
    await sleep(clock, takeMs);
    return { id: 'b_1', kind: 'reply', text: 'Hello.', cursor: 1 };
  };
  const store = { waiting: () => Promise.resolve(['sms:ana']), hasAny: () => Promise.resolve(true) };
  const unused = undefined as never;
  const directory = new ChannelDirectory();
  const channels = new Channels(
    { outbox } as never,
    directory,
    store as never,
    unused,
    unused,
    clock,
    unused,
  );
  const send = jest.fn(() => Promise.resolve({ kind: 'shown' } as const));
  channels.add({ name: 'sms', traits: { atMostOnce: true }, send });

  await channels.wake('');
  await Promise.all([channels.drain(), clock.advance(5000)]);
  return { sends: send.mock.calls.length, settled };
}

it('sends a bubble that it gets within the grace of a shutdown', async () => {
  expect(await shutDownDuringTake(500)).toEqual({ sends: 1, settled: ['shown'] });
});

it('puts back a bubble that it gets after the sends have been aborted', async () => {
  expect(await shutDownDuringTake(1500)).toEqual({ sends: 0, settled: ['retry'] });
});
