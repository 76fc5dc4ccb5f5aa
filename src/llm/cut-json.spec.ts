import fc from 'fast-check';
import { cutJson } from './cut-json';

it('keeps a short field beside a long one, and marks what is missing', () => {
  const order = { log: 'x'.repeat(9000), rows: Array.from({ length: 900 }, (_, n) => n), tracking: 'ZX-481' };
  expect(cutJson(order, 500)).toEqual({
    log: expect.stringMatching(/^x+… \(\d+ more characters\)$/),
    rows: expect.arrayContaining([0, 1, expect.stringMatching(/^… \(\d+ more items\)$/)]),
    tracking: 'ZX-481',
  });
});

it('does not follow data that nests without end', () => {
  const deep: unknown = JSON.parse('['.repeat(3000) + ']'.repeat(3000));
  expect(JSON.stringify(cutJson(deep, 8000))).toContain('nested too deeply');
});

it('stays within the limit, and changes nothing that fits', () => {
  fc.assert(
    fc.property(fc.jsonValue({ maxDepth: 6 }), fc.integer({ min: 40, max: 400 }), (value, maxChars) => {
      const [whole, cut] = [value, cutJson(value, maxChars)].map((data) => JSON.stringify(data));
      expect(cut!.length).toBeLessThanOrEqual(maxChars);
      if (whole!.length < maxChars) expect(cut).toBe(whole);
    }),
    { seed: 1, numRuns: 300 },
  );
});

it('keeps the first of many large records, where no more fit', () => {
  const record = Object.fromEntries(Array.from({ length: 12 }, (_, n) => [`field${n}`, n]));
  expect(cutJson(Array(50).fill(record), 200)).toEqual([record, '… (49 more items)']);
});
