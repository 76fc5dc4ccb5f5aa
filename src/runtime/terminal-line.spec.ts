import { terminalLine } from './terminal-line';

it('keeps a short record to one line, whatever a conversation is called', () => {
  const record = { level: 30, time: 0, msg: 'A turn ended', conversation: 'a\nb\u001b[2J', ms: 12 };
  expect(terminalLine(record)).toBe('A turn ended  conversation: a\\u000ab\\u001b[2J  ms: 12');
});

it("gives a fault's stack in full, below its fields", () => {
  const line = terminalLine({ msg: 'A fault', turn: 't_1', err: { stack: 'Error: no\nat here' } });
  expect(line.split('\n    ')).toEqual(['A fault', 'turn: t_1', 'Error: no', 'at here']);
});
