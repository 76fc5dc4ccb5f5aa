import type { Channel, Conversations } from '../../src';
import type { FarEnd } from '../../src/testing';

/** A program's own channel, with its peer in memory. */
export function pager(overrides: Partial<Channel> = {}): FarEnd {
  const shown: string[] = [];
  let [connected, stalled] = [true, Promise.resolve()];
  let inbox: Conversations | undefined;
  return {
    conversationId: 'pager:ana',
    channel: {
      name: 'pager',
      start: (conversations) => (inbox = conversations),
      async send(_id, { text }) {
        await stalled;
        if (!connected) return { kind: 'retry' };
        shown.push(text);
        return { kind: 'shown' };
      },
      ...overrides,
    },
    shown: () => shown,
    say: (text) => inbox!.post('pager:ana', { text, speaker: 'Ana' }),
    stall() {
      let release = (): void => undefined;
      stalled = new Promise((resolve) => (release = resolve));
      return release;
    },
    disconnect: () => (connected = false),
    connect: () => (connected = true),
  };
}
