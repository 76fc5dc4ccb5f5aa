import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { textFrom } from '../test/support/chunks';
import { readEnvFile } from './env-file';
import { StartError } from './settings';

const folder = mkdtempSync(join(tmpdir(), 'twospeed-'));
afterAll(() => rmSync(folder, { recursive: true }));

function read(content: string | Buffer) {
  writeFileSync(join(folder, '.env'), content);
  return readEnvFile(join(folder, '.env'));
}

it.each([
  ['A=plain words  ', 'plain words'],
  ['  export A = spaced', 'spaced'],
  ['A=a#b # a comment', 'a#b'],
  ['A= # nothing yet', ''],
  ['A=x=y$z', 'x=y$z'],
  ["A=it's", "it's"],
  ['A=""', ''],
  ['A=" kept # all " # not this', ' kept # all '],
  ['A="say \\"hi\\"\\nthen go"', 'say "hi"\nthen go'],
  ["A='as \\n typed'", 'as \\n typed'],
  ['A="C:\\new\\rules.json"', 'C:\\new\\rules.json'],
  ['A=“from a word processor”', 'from a word processor'],
  ['A="one\r\n\r\n# two\r\nsay "please" first\r\n"', 'one\n\n# two\nsay "please" first\n'],
  ['A="say \\"please\\"\nand thanks"', 'say "please"\nand thanks'],
  ['# a comment\rPASSED_ON\rA=first\rA=last', 'last'],
])('reads %j', (text, A) => expect(read(text)).toEqual({ A }));

it('reads UTF-16 in either byte order', () => {
  const bytes = Buffer.from('\uFEFFA=Zoë\r\n', 'utf16le');
  expect([read(bytes), read(bytes.swap16())]).toEqual([{ A: 'Zoë' }, { A: 'Zoë' }]);
});

it('takes a missing file or a folder for none', () => {
  expect([readEnvFile(join(folder, 'missing')), readEnvFile(folder)]).toEqual([{}, {}]);
});

it.each([
  ['VALUES=- be kind\n- be secret', /line 2: expected NAME=value/],
  ['A=1\nB="secret', /line 2: the quote that opens B/],
  ['A="secret\nB="closed"', /line 1: the quote that opens A/],
  [Buffer.from('A=1\nB=secret Zoë', 'latin1'), /line 2: save the file as UTF-8/],
  [Buffer.concat([Buffer.from('A=secret\n'), Buffer.from('B=2', 'utf16le')]), /line 2: save the file/],
])('names the line that it cannot read, and does not repeat it (%#)', (content, complaint) => {
  expect(() => read(content)).toThrow(complaint);
  expect(() => read(content)).not.toThrow('secret');
});

describe('any file', () => {
  const pieces = [
    'A',
    'B=',
    '=',
    ' ',
    '#',
    ' # ',
    '"',
    "'",
    '“',
    '”',
    '\\',
    'n',
    '$',
    '\n',
    '\u2028',
    'secret!',
  ];
  const text = textFrom(pieces).map((made) => made.replace(/[\0\r\uFEFF\uFFFD]/g, ''));
  const options = { seed: 1, numRuns: 300 };

  function outcome(content: string | Buffer) {
    try {
      return read(content);
    } catch (error) {
      if (!(error instanceof StartError)) throw error;
      expect(error.message).toMatch(/line \d+: /);
      expect(error.message).not.toContain('secret!');
      return error.problems;
    }
  }

  it('is read, or refused by line, alike in every way of saving it', () => {
    const property = fc.property(text, (made) => {
      const clean = `A=${made}`;
      const windows = `\uFEFF${clean.replaceAll('\n', '\r\n')}\r\n`;
      const expected = outcome(clean);
      expect([outcome(windows), outcome(Buffer.from(windows, 'utf16le'))]).toEqual([expected, expected]);
    });
    fc.assert(property, options);
  });

  it('gives back every quoted value exactly', () => {
    const quoted = (value: string) => `"${value.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
    const property = fc.property(text, text, (A, B) => {
      expect(read(`A=${quoted(A)} # one\u2028two\nexport B = ${quoted(B)}`)).toEqual({ A, B });
    });
    fc.assert(property, options);
  });

  it('is read, or refused by line, whatever its bytes', () => {
    const property = fc.property(fc.uint8Array(), (bytes) => {
      expect(outcome(Buffer.from(bytes))).toBeDefined();
    });
    fc.assert(property, options);
  });
});
