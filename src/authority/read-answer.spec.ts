import fc from 'fast-check';
import { loadPacks } from '../../config/packs';
import { AnswerReader } from './read-answer';

const reader = new AnswerReader(loadPacks(), 'Ana');
const YESES = ['yes', 'ok', 'go ahead', '👍', '👍🏿', 'YESSS!', 'Ana, yes please 😊', 'That’s right, thanks.'];

it.each(YESES)('approves on %j', (text) => expect(reader.read(text, 'en')).toBe('yes'));

it.each(['no', 'No, thanks.', "don't", "don't do it", 'not ok', '👎'])('denies on %j', (text) => {
  expect(reader.read(text, 'en')).toBe('no');
});

it.each([
  'mm-hm',
  'yes but make it 8',
  'yes, but not today',
  'ok?',
  'ok？',
  'yes 👎',
  'yes no',
  'yes, but',
  '',
  'Ana',
])('neither approves nor denies on %j', (text) => expect(reader.read(text, 'en')).toBe('other'));

it('takes a plain yes under any tag, and an ambiguous one only in its own language', () => {
  expect([reader.read('yes', 'ja'), reader.read('oui', 'en'), reader.read('sim', 'pt-BR')]).toEqual([
    'yes',
    'yes',
    'yes',
  ]);
  expect([reader.read('sim', 'en'), reader.read('fine', 'it')]).toEqual(['other', 'other']);
});

it('never approves with a detail, a negation or a question added', () => {
  const addition = fc.constantFrom(
    'at 8',
    'tomorrow',
    'not',
    'no',
    'if',
    'but',
    'later',
    'unless',
    'wait',
    '?',
  );
  fc.assert(
    fc.property(fc.constantFrom(...YESES), addition, fc.boolean(), (yes, more, first) => {
      expect(reader.read(first ? `${yes} ${more}` : `${more} ${yes}`, 'en')).not.toBe('yes');
    }),
    { seed: 1, numRuns: 400 },
  );
});
