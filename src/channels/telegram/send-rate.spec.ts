import { SendRate } from './send-rate';

/** When each message goes, if it goes as early as it may. */
function timesOf(chats: number[]) {
  let now = 1_000_000;
  const rate = new SendRate({ now: () => now, after: () => () => undefined });
  return chats.map((chat) => {
    for (let waitMs = rate.take(chat); waitMs > 0; waitMs = rate.take(chat)) now += waitMs;
    return now - 1_000_000;
  });
}

it('allows a message a second in a chat', () => {
  expect(timesOf(Array<number>(22).fill(1)).slice(-3)).toEqual([19_000, 20_000, 21_000]);
});

it('allows twenty a minute in a group', () => {
  expect(timesOf(Array<number>(22).fill(-1)).slice(-3)).toEqual([19_000, 60_000, 61_000]);
});

it('allows twenty-five a second in all', () => {
  expect(timesOf(Array.from({ length: 26 }, (_, index) => index + 1)).slice(-2)).toEqual([0, 1000]);
});
