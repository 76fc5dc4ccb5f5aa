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
