import fc from 'fast-check';
import { BubbleCutter, cutBubbles } from './bubble-cutter';
import { countCharacters } from './characters';
import type { CutOptions } from './paragraph';

const FAMILY = '👨‍👩‍👧‍👦';
const ROOMY = { maxChars: 600 };
/** Cuts wherever a cut is allowed. */
const TIGHT = { maxChars: 1 };

function stream(chunks: readonly string[], options: CutOptions) {
  const cutter = new BubbleCutter(options);
  return [...chunks.map((chunk) => cutter.push(chunk)), cutter.end()];
}

describe('paragraphs', () => {
  it.each([
    ['One. Two.\n\nThree', ['One. Two.', 'Three']],
    ['a\nb', ['a\nb']],
    ['a\r\nb\r\n\r\nc\r\n', ['a\nb', 'c']],
    ['\n\n  a  \n \t\n\n\n b ', ['a', 'b']],
    [' \n\n\t', []],
    ['1\n\n-\n\n**b**\n\n3.5 km\n\n``', ['1', '-', '**b**', '3.5 km', '``']],
    ['Buy:\n\n- figs\n\n- tea\n\n  green\n\nOK?', ['Buy:', '- figs\n\n- tea\n\n  green', 'OK?']],
    ['1. Go\n\n2) Stay\n\n2024. A year', ['1. Go\n\n2) Stay', '2024. A year']],
    ['Run:\n```sh\na\n\nb\n```\n\nDone', ['Run:\n```sh\na\n\nb\n```', 'Done']],
    ['~~~\n```\n\n~~~\n\nx', ['~~~\n```\n\n~~~', 'x']],
    ['````\n```\n\n```\n````\n\nx', ['````\n```\n\n```\n````', 'x']],
    ['Try ```js\na\n\nb```\n\nx', ['Try ```js\na\n\nb```', 'x']],
    ['```inline```\n\nx', ['```inline```', 'x']],
    ['```\nnever\n\nclosed', ['```\nnever\n\nclosed']],
  ])('cuts %j', (text, bubbles) => {
    expect(cutBubbles(text, ROOMY)).toEqual(bubbles);
  });

  it('gives a paragraph at its blank line, and a list once it is seen to be over', () => {
    expect(stream(['hi\n', '\n', '- a\n\n', '- b\n\n', 'B', 'ye'], ROOMY)).toEqual([
      ...[[], ['hi'], [], []],
      ...[['- a\n\n- b'], [], ['Bye']],
    ]);
  });
});

describe('a long paragraph', () => {
  it('is packed with as many whole sentences as fit, each bubble as soon as it is full', () => {
    const chunks = ['One two. Three. Four', ' five six seven eight nine. Ten.'];
    expect(stream(chunks, { maxChars: 15 })).toEqual([
      ['One two. Three.'],
      ['Four five six seven eight nine.'],
      ['Ten.'],
    ]);
  });

  it.each([
    'See https://example.com/a?b=1.5 ok?',
    'Open https://example.com/a.B!C?D or Notes.Txt now.',
    'It is 1,000.50 or approx. 3 more.',
    'Ask Dr. Lee or J. K. Smith, e.g. Monday.',
    '请看https://example.com/wiki/你好！世界?q=你好 的说明。',
    '价格是３．５元。',
    '```\nOne. Two.\nThree.\n```',
    '- One. Two.\n- Three.\nstill three.',
  ])('is never cut inside %j', (text) => {
    expect(cutBubbles(`Before.\n${text}\n\nAfter.`, TIGHT)).toEqual(['Before.', text, 'After.']);
  });

  it('keeps a number whole across chunks', () => {
    expect(stream(['It is $3.', '50 today.'], TIGHT).flat()).toEqual(['It is $3.50 today.']);
  });

  it('counts a family emoji at the limit as one character', () => {
    const text = `Hi. Us ${FAMILY}${FAMILY}!`;
    expect(cutBubbles(text, { maxChars: 10 })).toEqual([text]);
    expect(cutBubbles(text, { maxChars: 9 })).toEqual(['Hi.', `Us ${FAMILY}${FAMILY}!`]);
  });

  it('is cut at Chinese sentence ends', () => {
    const sentence = '今天天气很好，我们去公园吧。';
    expect(cutBubbles(sentence.repeat(100), ROOMY)).toEqual([42, 42, 16].map((n) => sentence.repeat(n)));
    const parts = ['他说：“好！”', '看https://example.com/a。', '真的吗?', '是的。'];
    expect(cutBubbles(parts.join(''), TIGHT)).toEqual(parts);
  });
});

describe('a table', () => {
  const header = '| Town | Note |\n| --- | --- |';
  const rowsOf = (count: number) =>
    Array.from({ length: count }, (_, n) => `| Town ${n} | Dry. Windy later. |`);

  it('stays in one bubble with the lines around it, if they fit', () => {
    const text = `Today:\n${header}\n${rowsOf(3).join('\n')}\nEnjoy.`;
    expect(cutBubbles(text, ROOMY)).toEqual([text]);
  });

  it.each([40, 400])('of %i rows is cut between them, and each part has the header', (count) => {
    const text = `Today:\n${header}\n${rowsOf(count).join('\n')}\nEnjoy.\n\na | b`;
    const bubbles = cutBubbles(text, ROOMY);
    const parts = bubbles.slice(1, -2);
    expect([bubbles[0], ...bubbles.slice(-2)]).toEqual(['Today:', 'Enjoy.', 'a | b']);
    expect(parts.filter((part) => !part.startsWith(`${header}\n|`) || part.length > 600)).toEqual([]);
    expect(parts.flatMap((part) => part.split('\n').slice(2))).toEqual(rowsOf(count));
    expect(stream(text.match(/[^]{1,3}/g)!, ROOMY).flat()).toEqual(bubbles);
  });
});

describe('past 5,000 units', () => {
  it.each([
    ['a word', 'x'.repeat(12_000), [5000, 5000, 2000]],
    ['emoji, between them', FAMILY.repeat(500), [4994, 506]],
    ['one endless character, between code points', `a${'\u{e0100}'.repeat(3000)}`, [4999, 1002]],
    ['a sentence, before its URL', `${'a'.repeat(4990)} https://example.com`, [4990, 19]],
    ['a list, at a line end', '- one two\n'.repeat(501), [4999, 9]],
  ])('cuts %s', (_, text, lengths) => {
    expect(cutBubbles(text, ROOMY).map(({ length }) => length)).toEqual(lengths);
  });

  it('prefers a sentence end, also when the characters would fit', () => {
    const sentence = `A ${FAMILY.repeat(300)}.`;
    expect(cutBubbles(`${sentence} ${sentence}`, { maxChars: 5000 })).toEqual([sentence, sentence]);
  });
});

it('gives speech a sentence at a time, as each arrives', () => {
  const chunks = ['Hi! ', 'It is $3.', '50. ', 'Good', ' news! 🎉'];
  expect(stream(chunks, { ...ROOMY, spoken: true })).toEqual([
    ...[[], ['Hi!'], []],
    ...[['It is $3.50.'], [], ['Good news!']],
  ]);
});

describe('any text', () => {
  const piece = fc.oneof(
    {
      weight: 30,
      arbitrary: fc.constantFrom('\n', '\n\n', '\r\n', '\r', ' ', '  ', '. ', '.', '?', '。', '好'),
    },
    {
      weight: 30,
      arbitrary: fc.constantFrom('Word', 'word', '- ', '1. ', '3.5', '```', '~~~', FAMILY, '🇮🇹'),
    },
    { weight: 5, arbitrary: fc.string({ unit: 'binary', maxLength: 3 }) },
    { weight: 1, arbitrary: fc.constantFrom('x', ' ', '😀', 'Go on. ').map((unit) => unit.repeat(2499)) },
  );
  const text = fc.array(piece, { maxLength: 40, size: 'max' }).map((pieces) => pieces.join(''));
  const options = fc.record({ maxChars: fc.constantFrom(1, 12, 600, 5000), spoken: fc.boolean() });
  const ink = (from: string) => from.replace(/\s/g, '');

  it('loses nothing, and gives the same trimmed, bounded bubbles however it is chunked', () => {
    const property = fc.property(text, options, fc.integer({ min: 1, max: 7 }), (whole, chosen, size) => {
      const bubbles = cutBubbles(whole, chosen);
      expect(stream(whole.match(new RegExp(`[^]{1,${size}}`, 'g')) ?? [], chosen).flat()).toEqual(bubbles);
      if (!chosen.spoken) expect(ink(bubbles.join(''))).toBe(ink(whole));
      const isBad = (bubble: string) =>
        bubble === '' || bubble !== bubble.trim() || bubble.length > 5000 || !bubble.isWellFormed();
      expect(bubbles.filter(isBad)).toEqual([]);
    });
    fc.assert(property, { seed: 1, numRuns: 150 });
  });

  it('is packed greedily when it is made of plain sentences', () => {
    const word = fc.constantFrom(' a', ' long', ` ${FAMILY}`, ' $3.50', ' https://example.com/?a=B');
    const sentence = fc.array(word).map((words) => `So${words.join('')} on!`);
    const property = fc.property(
      fc.array(sentence),
      fc.integer({ min: 1, max: 150 }),
      (sentences, maxChars) => {
        const expected: string[] = [];
        for (const next of sentences) {
          const last = expected.at(-1);
          if (last && countCharacters(`${last} ${next}`) <= maxChars)
            expected.splice(-1, 1, `${last} ${next}`);
          else expected.push(next);
        }
        expect(cutBubbles(sentences.join(' '), { maxChars })).toEqual(expected);
      },
    );
    fc.assert(property, { seed: 1 });
  });

  it('has as many characters as the segmenter finds in it whole', () => {
    const unit = fc.constantFrom('a', '好', 'e\u0301', FAMILY, '🇮🇹', '🇮', '👍🏽', 'कि', '\r\n');
    const property = fc.property(fc.string({ unit, maxLength: 200, size: 'max' }), (sample) => {
      expect(countCharacters(sample)).toBe(Array.from(new Intl.Segmenter().segment(sample)).length);
    });
    fc.assert(property, { seed: 1 });
  });
});
