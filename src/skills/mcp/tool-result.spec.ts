import { toSkillResult } from './tool-result';

const read = (result: Record<string, unknown>) => toSkillResult('a.b', { kind: 'answered', result });

it.each([{}, { content: [] }, { content: 'odd' }, { content: [null] }])('takes %j as a success', (result) => {
  expect(read(result)).toEqual({ status: 'success', summary: 'a.b ran, and gave no text.' });
});

it('keeps the lines of a text in the details', () => {
  const content = [
    { type: 'text', text: 'one' },
    { type: 'resource', resource: { uri: 'file:///two', text: 'two' } },
  ];
  expect(read({ content })).toMatchObject({ summary: 'a.b ran: one two', details: { text: 'one\ntwo' } });
});

it('names what is not text, and leaves its data out', () => {
  const content = [{ type: 'image', mimeType: 'image/png', data: 'AAAA' }];
  expect(read({ content }).details).toEqual({ not_shown: ['image image/png'] });
});

it('uses structured content when there is no text', () => {
  expect(read({ content: [], structuredContent: { balance: 5 } }).summary).toBe('a.b ran: {"balance":5}');
});

it('caps a huge result, and says so', () => {
  const result = read({ content: [{ type: 'text', text: `x${'🍐'.repeat(500_000)}` }] });
  expect(result.summary.length).toBeLessThan(320);
  expect(result.summary.isWellFormed()).toBe(true);
  expect(result.details?.text).toMatch(/^.{1,8000}… \(\d+ more characters\)$/);
});

const parts = (...texts: string[]) => texts.map((text) => ({ type: 'text', text }));

it('keeps structured content beside a text that says something else', () => {
  expect(read({ content: parts('5'), structuredContent: { balance: 5 } })).toEqual({
    status: 'success',
    summary: 'a.b ran: 5',
    details: { data: { balance: 5 } },
  });
});

const image = [{ type: 'image', mimeType: 'image/png', data: 'AAAA' }];

it.each([
  ['in another order and layout', parts('{ "b": 2, "a": 1 }'), { a: 1, b: 2 }],
  ['after a sentence', parts('Found it.', '{"a":1}'), { a: 1 }],
  ['as a wrapped string', parts('figs'), { content: 'figs' }],
  ['as a wrapped number', parts('5'), { result: 5 }],
  ['as a list of records', parts('{"a":1}', '{"a":2}'), { result: [{ a: 1 }, { a: 2 }] }],
  ['as a list of words', parts('figs', 'dates'), { result: ['figs', 'dates'] }],
  ['as an image', image, { content: image }],
])('adds nothing for structured content that is already there %s', (_name, content, structuredContent) => {
  expect(read({ content, structuredContent })).toEqual(read({ content }));
});

describe('long data', () => {
  const rows = Array.from({ length: 2000 }, (_, id) => ({ id, name: `row ${id}` }));
  const order = { rows, tracking: 'ZX-481' };
  const cut = {
    rows: expect.arrayContaining([rows[0], expect.stringMatching(/^… \(\d+ more items\)$/)]),
    tracking: 'ZX-481',
  };
  const parse = (json: unknown): unknown => JSON.parse(json as string);

  it.each([
    ['text', { content: parts(JSON.stringify(order, null, 2)) }],
    ['structured content', { structuredContent: order }],
    ['both', { content: parts(JSON.stringify(order)), structuredContent: order }],
  ])('in %s is cut to valid, marked JSON', (_name, answer) => {
    const { summary, details } = read(answer);
    expect(Object.keys(details!)).toEqual(['text']);
    expect(parse(details!.text)).toEqual(cut);
    expect(parse(summary.replace('a.b ran: ', ''))).toEqual(cut);
    expect((details!.text as string).length).toBeLessThanOrEqual(8000);
  });

  it('stays valid beside a sentence, and as a part for each record', () => {
    const [sentence, json] = (
      read({ content: parts('Found it.', JSON.stringify(order)) }).details!.text as string
    ).split('\n');
    expect([sentence, parse(json)]).toEqual(['Found it.', cut]);
    const { details } = read({ content: parts(...rows.map((row) => JSON.stringify(row))) });
    expect(parse(details!.text)).toEqual(cut.rows);
    expect(details!.not_shown).toEqual(['1000 more parts']);
  });

  it('shares the room with a long text', () => {
    const { details } = read({ content: parts('word '.repeat(9000)), structuredContent: order });
    expect(details).toEqual({ text: expect.stringContaining('more characters'), data: cut });
    expect(JSON.stringify(details).length).toBeLessThan(8100);
  });

  it('keeps every digit of a long id', () => {
    const json = `{"id":1234567890123456789,"pi":3.1415926535897931234,"log":"${'x'.repeat(9000)}"}`;
    expect(parse(read({ content: parts(json) }).details!.text)).toMatchObject({
      id: '1234567890123456789',
      pi: Math.PI,
    });
  });
});
