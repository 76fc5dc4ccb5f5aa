import type { BubbleKind } from '../../conversation/log/log-events';
import { Thread } from './thread';
import { absorb, blankState } from './thread-state';

/** A working turn whose bubbles were all made at time 0. */
function stateWith(...bubbles: [BubbleKind, string][]) {
  const state = blankState();
  const common = { at: new Date(0).toISOString(), turn_id: 't_1' };
  absorb(state, { ...common, cursor: 1, type: 'turn', state: 'working', message_ids: [] }, () => false);
  for (const [n, [kind, text]] of bubbles.entries())
    absorb(state, { ...common, cursor: n + 2, type: 'bubble', bubble_id: `b_${n}`, kind, text }, () => false);
  return state;
}

it('drops a reaction that has waited too long, though its turn is still working', () => {
  const next = (now: number) => new Thread(stateWith(['reflex', 'one sec']), now).takeNext(now)?.text;
  expect([next(1000), next(60_000)]).toEqual(['one sec', undefined]);
});

it("frees the bubbles of a request whose process died, once the request's time is up", () => {
  const state = stateWith(['reply', 'here']);
  new Thread(state, 0).claim('request', 't_1', 25_000);
  expect(new Thread(state, 24_999).takeAll()).toEqual([]);
  expect(new Thread(state, 25_000).takeAll()).toEqual(['here']);
});

it('puts a refused bubble back in its place, unless it was stopped while in flight', () => {
  const afterRefusal = (stopper: string) => {
    const thread = new Thread(stateWith(['reply', 'one'], ['reply', 'two'], ['notice', 'done']), 0);
    thread.noteSpeaker('t_1', 'Ana');
    const sent = thread.takeNext(0)!;
    thread.stop(stopper, 10);
    thread.putBack(sent);
    return thread.takeAll();
  };
  expect(afterRefusal('Bo')).toEqual(['one', 'two', 'done']);
  expect(afterRefusal('Ana')).toEqual(['done']);
});

it('asks an unacked question again for a later message of its turn, unless the ack comes first', () => {
  const again = (turnId: string, cursor: number, ack = false) => {
    const state = stateWith(['notice', 'OK to open the door?']);
    state.waiting[0]!.approvalId = 'a_1';
    const thread = new Thread(state, 0);
    const sent = thread.takeNext(0)!;
    thread.askAgain(turnId, cursor);
    if (ack) thread.acked(sent);
    return thread.takeAll();
  };
  expect(again('t_1', 10)).toEqual(['OK to open the door?']);
  expect([again('t_2', 10), again('t_1', 1), again('t_1', 10, true)]).toEqual([[], [], []]);
});
