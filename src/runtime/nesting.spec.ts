import { nestsTooDeep } from './nesting';

const nested = (levels: number): unknown => JSON.parse('['.repeat(levels) + ']'.repeat(levels));

it('allows as many levels as the bound, and no more', () => {
  expect(nestsTooDeep('text', 0)).toBe(false);
  expect(nestsTooDeep({ a: null, b: nested(2) }, 3)).toBe(false);
  expect(nestsTooDeep({ a: null, b: nested(3) }, 3)).toBe(true);
});

it('takes a depth that would overflow the stack', () => {
  expect(nestsTooDeep(nested(200_000))).toBe(true);
});
