import fc from 'fast-check';
import { chunkSizes, split } from '../../../../test/support/chunks';
import { BubbleCutter, cutBubbles } from './bubble-cutter';

const TEXT = { maxChars: 600 };
const SPEECH = { maxChars: 600, spoken: true };
const numbered = (count: number) => Array.from({ length: count }, (_, at) => `Line ${at} is here.`);
const ink = (text: string) => text.replace(/\s/g, '');

it('leaves a reply of 100 bubbles as it is', () => {
  expect(cutBubbles(numbered(100).join('\n\n'), TEXT)).toEqual(numbered(100));
});

it.each([
  ['paragraphs', '\n\n', TEXT],
  ['lines', '\n', { maxChars: 1 }],
  ['sentences for speech', ' ', SPEECH],
])('joins 2,000 %s with what stood between them', (_, gap, options) => {
  const text = numbered(2000).join(gap);
  const bubbles = cutBubbles(text, options);
  expect(bubbles.length).toBeLessThanOrEqual(100);
  expect(bubbles.join(gap)).toBe(text);
});

it('loses nothing of the longest reply, even where no two paragraphs fit one bubble', () => {
  const text = 'a\n\n'.repeat(45) + `${'word '.repeat(501)}\n\n`.repeat(104);
  const bubbles = cutBubbles(text, TEXT);
  expect(bubbles.length).toBeLessThanOrEqual(100);
  expect(bubbles.filter((bubble) => bubble.length > 5000 || !/(?:^a|word)$/.test(bubble))).toEqual([]);
  expect(ink(bubbles.join(''))).toBe(ink(text));
});

it('shows where a reply that cannot fit is cut off', () => {
  const bubbles = cutBubbles('a\n\n'.repeat(45) + 'x'.repeat(300_000), TEXT);
  expect(bubbles).toHaveLength(100);
  expect(bubbles.at(-1)).toMatch(/^x{4999}…$/);
});

it('gives any long reply whole, in the same 100 bubbles or fewer however it is chunked', () => {
  const piece = fc.constantFrom('Hi', 'Go on. ', '好。', '\n', '\n\n', '\r\n\r\n', '- a', '😀', ' ');
  const text = fc.array(piece, { minLength: 300, maxLength: 900, size: 'max' }).map((all) => all.join(''));
  const options = fc.record({ maxChars: fc.constantFrom(1, 600), spoken: fc.boolean() });
  fc.assert(
    fc.property(text, options, chunkSizes, (whole, chosen, sizes) => {
      const cutter = new BubbleCutter(chosen);
      const bubbles = [...split(whole, sizes).flatMap((chunk) => cutter.push(chunk)), ...cutter.end()];
      expect(bubbles).toEqual(cutBubbles(whole, chosen));
      expect(bubbles.length).toBeLessThanOrEqual(100);
      const kept = (text: string) => (chosen.spoken ? text.replace(/\P{L}/gu, '') : ink(text));
      expect(kept(bubbles.join(''))).toBe(kept(whole));
    }),
    { seed: 1, numRuns: 40 },
  );
});
