import fc from 'fast-check';
import { chunkSizes, split, textFrom } from '../../../test/support/chunks';
import { MarkerFilter } from './marker-filter';

function read(text: string, sizes: readonly number[] = [1]) {
  const filter = new MarkerFilter('[[silence]]');
  const passed = split(text, sizes).map((chunk) => filter.push(chunk));
  return { text: passed.join('') + filter.end(), silent: filter.silent };
}

describe('the silence marker', () => {
  it.each([
    '[[silence]]',
    '.[[silence]]',
    '… [[Silence]] .\n',
    '"[[silence]]"',
    '“[[SILENCE]]”!',
    '**[[silence]]**',
    '[[**silence**]]',
    '`[[silence]]`',
    '```text\n[[silence]]\n```',
    '> - ~~[[silence]]~~',
    '[ [ silence ] ]',
    '[silence]',
    '*[silence]*.',
    '\\[\\[silence\\]\\]',
    '[[silence]',
    '[[silence',
    '\u200b[[silence]]\n\n[[silence]]',
  ])('leaves nothing of %j', (text) => expect(read(text)).toEqual({ text: '', silent: true }));

  it.each([
    ['Sure.[[silence]]', 'Sure.'],
    ['Sure! **[[silence]]**', 'Sure! '],
    ['Sure :) [silence]', 'Sure :) '],
    ['Sure.\n\n. [[silence]] .', 'Sure.\n\n '],
    ['One.\n\n"[[silence]]".\n\nTwo.', 'One.\n\n\n\nTwo.'],
    ['[[silence]]. ¿Qué tal?', '¿Qué tal?'],
    ['[[silence]] -5 "degrees"', '-5 "degrees"'],
    ['See [[silence]] .env', 'See  .env'],
    ['[[silence]] 👍', '👍'],
    ['[[sil[[silence]]', '[[sil'],
  ])('leaves the real text of %j', (given, text) => expect(read(given)).toEqual({ text, silent: false }));

  it.each([
    'Silence.',
    '...',
    '[silence](https://a.example)',
    'levels[silence] = 1',
    '[silence is gold]',
    '[[sil',
  ])('is not seen in %j', (text) => expect(read(text)).toEqual({ text, silent: false }));

  it('does not hold back the end of a paragraph', () => {
    const text = 'Oh no! :(\n\n```\ncode\n```\n\n';
    expect(new MarkerFilter('[[silence]]').push(text)).toBe(text);
  });
});

describe('any stream of text', () => {
  const dress = ['.', '*', '"', '`', '```', ' ', '\n', '-', '(', ')', '¡'];
  const words = [...dress, '[', ']', '[[', ']]', 'sil', 'Hi', '👍', '𐄀'];
  const options = { seed: 1, numRuns: 1000 };

  it('reads the same however it is split, and is silent only with no text', () => {
    fc.assert(
      fc.property(textFrom([...words, 'silence', '[[silence]]', '[silence]']), chunkSizes, (text, sizes) => {
        const whole = read(text, [text.length]);
        expect(read(text, sizes)).toEqual(whole);
        expect(whole.text).not.toContain('[[silence]]');
        expect(whole.text.split('Hi').length).toBe(text.split('Hi').length);
        if (whole.silent) expect(whole.text).toBe('');
      }),
      options,
    );
  });

  it('is unchanged if it has no marker', () => {
    fc.assert(
      fc.property(textFrom(words), chunkSizes, (text, sizes) => {
        expect(read(text, sizes)).toEqual({ text, silent: false });
      }),
      options,
    );
  });

  it('is silent if it is a marker in any punctuation', () => {
    const around = fc.string({ unit: fc.constantFrom(...dress, '[', ']') });
    fc.assert(
      fc.property(around, around, (before, after) => {
        expect(read(`${before}[[silence]]${after}`)).toEqual({ text: '', silent: true });
      }),
      options,
    );
  });
});
