import { isEcho } from './echo';

it.each([
  ['\u0002The kettle is on!', 'The kettle is on.', 0, true],
  ['one sec', 'one sec…', 0, true],
  ['水已经烧开了', '水已经烧开了。', 0, true],
  ['ok', 'ok', 0, false],
  ['👍', '🎉', 0, false],
  ['is the kettle on', 'The kettle is on.', 0, false],
  ['The kettle is on.', 'The kettle is on.', 61_000, false],
])('takes %j for an echo of %j, %d ms later: %s', (line, text, now, echo) => {
  expect(isEcho(line, [{ text, at: 0 }], now)).toBe(echo);
});
