import fc from 'fast-check';
import { chunkSizes, split, textFrom } from '../../test/support/chunks';
import { FAMILIES, WRAPPERS } from './reasoning-markers';
import { ThinkFilter } from './think-filter';

function read(chunks: readonly string[]) {
  let text = '';
  let takenBack = 0;
  const filter = new ThinkFilter(() => {
    text = '';
    takenBack += 1;
  });
  for (const chunk of [...chunks, undefined]) {
    const visible = chunk === undefined ? filter.end() : filter.push(chunk);
    text += visible;
  }
  return { text, takenBack, thinking: filter.thinking };
}

function expectRead(text: string, expected: object) {
  for (const size of [text.length, 1, 2, 3, 7]) expect(read(split(text, [size]))).toMatchObject(expected);
}

describe('reasoning in a stream of text', () => {
  it.each([
    '<think>plan</think>Hello',
    '<think></think>Hello',
    '<think> the user greets me. </think>Hello',
    '<think>is `</think>` or </thought> the end? `</think>Hello',
    '<think>say "hi"</think>Hello',
    '<Thinking>\nplan\n</Thinking>Hello',
    '<thought>plan</thought>Hello',
    '<reasoning>one</reasoning><reasoning>two</reasoning>Hello',
    '[THINK]plan[/THINK]Hello',
    '◁think▷plan◁/think▷Hello',
    '<seed:think>plan</seed:think>Hello',
    '<|START_THINKING|>plan<|END_THINKING|><|START_RESPONSE|>Hello<|END_RESPONSE|>',
    '<|channel|>analysis<|message|>plan<|end|><|start|>assistant<|channel|>final<|message|>Hello<|return|>',
    '<|channel>thought\nplan\n<channel|>Hello',
    '<unused94>thought\nplan<unused95>Hello',
    'Hel<think>plan</think>lo',
  ])('is left out of %j', (text) => expectRead(text, { text: 'Hello', thinking: false }));

  it('is left out between sentences', () => {
    expectRead('One. <think>\nplan\n</think>Two.', { text: 'One. Two.', takenBack: 0 });
  });

  it('stays hidden when it never ends', () => {
    expectRead('<think>\nplan</thi', { text: '', thinking: true });
  });

  it.each([
    'plan</think>Hello',
    'plan.\n</think>Hello',
    'plan </think>Hello',
    'it`s a plan\n[/THINK]Hello',
    'they asked about `<think>`.\n</think>Hello',
    'say "hi"</think>Hello',
    'plan<|end|><|start|>assistant<|channel|>final<|message|>Hello',
  ])('is taken back when only its end is marked: %j', (text) => {
    expectRead(text, { text: 'Hello', takenBack: 1 });
  });

  it.each([
    'Models write `<think>` first, and `</think>` last.',
    '`<think>plan</think>` is the form.',
    'Use ``a ` <think>b`` here.',
    'Like this:\n```xml\n<think>\nplan\n</think>\n```\nSee?',
    '~~~\nplan</think>\n~~~',
    'It starts with <think> and ends with </think>, as a rule.',
    'It ends with </think> and then answers.',
    'It ends with </think>',
    'It looks like <think>...</think>.',
    'Write "<think>plan</think>" or **</thought>**.',
    'The tags:\n- <think>\n- </think>',
    '<think> and </think> are tags.',
    'Good question. <think> is a tag.',
    'The tag is:\n<think>\nNothing more.',
    'A poster said [THINK] in red. 1 < 2 <thi',
  ])('is not seen in a mention: %j', (text) => expectRead(text, { text, takenBack: 0, thinking: false }));
});

describe('any stream of text', () => {
  const words = ['a', 'Be', ' ', ' ', '\n', '.', '`', '```', '~~~', '"', '<', '[', '<|', '</thi'];
  const markers = [...FAMILIES.flatMap(({ open, close }) => [open, close]), ...WRAPPERS];
  const anyText = textFrom([...words, ...words, ...words, ...markers, '<think>', '</think>']);
  const options = { seed: 1, numRuns: 2000 };

  it('reads the same however it is split, and never grows', () => {
    fc.assert(
      fc.property(anyText, chunkSizes, (text, sizes) => {
        const whole = read([text]);
        expect(read(split(text, sizes))).toEqual(whole);
        expect(whole.text.length).toBeLessThanOrEqual(text.length);
      }),
      options,
    );
  });

  it('loses a leading block and nothing else', () => {
    const plain = textFrom(words);
    fc.assert(
      fc.property(fc.constantFrom(...FAMILIES), plain, plain, chunkSizes, (family, plan, answer, sizes) => {
        const text = `${family.open}\n${plan}\n${family.close}${answer}`;
        expect(read(split(text, sizes)).text).toBe(answer);
      }),
      options,
    );
  });
});
