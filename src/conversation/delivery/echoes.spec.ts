import { blankState } from '../state/conversation-state';
import { Echoes } from './echoes';

it.each([
  ['\u0002The kettle is on!', 'The kettle is on.', 0, 'echo'],
  ['水已经烧开了', '水已经烧开了。', 0, 'echo'],
  ['ok', 'ok', 0, 'person'],
  ['👍', '🎉', 0, 'person'],
  ['is the kettle on', 'The kettle is on.', 0, 'person'],
  ['The kettle is on.', 'The kettle is on.', 61_000, 'person'],
])('judges %j after %j, %d ms later: %s', (line, text, now, verdict) => {
  const echoes = new Echoes(blankState());
  echoes.noteSent(text, false, 0);
  expect(echoes.judge(line, 'message', now, false)).toBe(verdict);
});

it('lets a line that is known to echo bring our "one sec" back once, and obeys the next', () => {
  const echoes = new Echoes(blankState());
  echoes.noteSent('one sec…', true, 0);
  expect([0, 1].map((now) => echoes.judge('one sec', 'pause', now, true))).toEqual(['echo', 'person']);
});
