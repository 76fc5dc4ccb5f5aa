import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { AnswerReader } from '../src/authority/read-answer';
import { MessageReader } from '../src/reflex/words/message-reader';
import { phraseFor } from '../src/reflex/words/phrasebook';
import { loadPacks } from './packs';
import { StartError, parseSettings } from './settings';

const directory = mkdtempSync(join(tmpdir(), 'packs-'));
const file = join(directory, 'butler.json');
afterAll(() => rmSync(directory, { recursive: true }));

function load(content: unknown) {
  writeFileSync(
    file,
    typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content),
  );
  const packs = loadPacks(file);
  return {
    packs,
    reader: new MessageReader(packs, 'Jeeves', parseSettings({}).reflex),
    answers: new AnswerReader(packs, 'Jeeves'),
  };
}

it('replaces only the lists that the file names, with a BOM and CRLF', () => {
  const { packs, reader } = load('\uFEFF{"en": {\r\n"phrases": {"filler": ["Indeed.", "Quite."]}}}\r\n');
  expect([0, 1, 2].map((nth) => phraseFor(packs, 'filler', 'en', nth))).toEqual([
    'Indeed.',
    'Quite.',
    'Indeed.',
  ]);
  expect(phraseFor(packs, 'cancel', 'en', 0)).toBe('okay, stopping');
  expect(reader.read('never mind', 'en').control).toBe('cancel');
});

it('replaces control words, with the shipped terms to hand', () => {
  const { reader } = load({ en: { control: { cancel: ['belay [<it>]'] } } });
  expect(['belay that, please', 'never mind'].map((text) => reader.read(text, 'en').control)).toEqual([
    'cancel',
    'message',
  ]);
});

it('adds a language, also one written with no spaces', () => {
  const { packs, reader, answers } = load({
    nl: { phrases: { filler: ['momentje', 'even kijken'] }, answers: { yes: ['doe maar'] } },
    ja: { control: { cancel: ['やめて [ください]'] } },
  });
  expect([phraseFor(packs, 'filler', 'nl-BE', 0), phraseFor(packs, 'cancel', 'nl', 0)]).toEqual([
    'momentje',
    null,
  ]);
  expect(answers.read('Doe maar!', 'nl')).toBe('yes');
  expect(reader.read('やめてください。', 'ja').control).toBe('cancel');
});

it("adds one language's words of address to the English ones", () => {
  const { address } = load({ es: { address: { you: ['tú|usted'] } } }).reader;
  expect(['tú', 'you', 'yo'].map((word) => address.has('you', word))).toEqual([true, true, false]);
});

it('lets a file keep phrases that the shipped openers also use', () => {
  const { packs, reader } = load({
    es: { phrases: { filler: ['Un momento', 'un segundo'] } },
    it: { phrases: { filler: ['un attimo', 'un secondo', 'un momento'] } },
  });
  expect([phraseFor(packs, 'filler', 'es', 0), phraseFor(packs, 'request', 'es', 0)]).toEqual([
    'Un momento',
    'un instante',
  ]);
  expect([phraseFor(packs, 'request', 'it', 0), reader.read('che ore sono?', 'it').tone]).toEqual([
    null,
    'neutral',
  ]);
});

it("builds a region on its language, with the admin's changes to that", () => {
  const { packs } = load({
    'pt-PT': { phrases: { cancel: ['a parar', 'vou parar'] } },
    pt: { phrases: { pause: ['à vontade', 'eu aguardo'] } },
  });
  expect([
    phraseFor(packs, 'cancel', 'pt-pt', 0),
    phraseFor(packs, 'pause', 'pt-PT', 0),
    phraseFor(packs, 'cancel', 'pt-BR', 0),
  ]).toEqual(['a parar', 'à vontade', 'certo, parando']);
});

it.each([
  ['{\n"en": ', 'the file cannot be read as JSON: it is not valid JSON at line 2'],
  [Buffer.from('{"fr": {"phrases": {"filler": ["Voilà", "Bon"]}}}', 'latin1'), 'save it as UTF-8 (line 1)'],
  [[], 'the file must hold an object'],
  [{ en_US: {} }, '"en_US" is not a language tag'],
  [{ phrases: { filler: ['a', 'b'] } }, '"phrases" is not a language tag'],
  [{ en: { phrases: ['a'] } }, 'en must be an object of sections'],
  [{ en: { phrase: {} } }, 'en.phrase is not a section'],
  [{ en: { phrases: { sad: ['a', 'b'] } } }, 'en.phrases.sad is not a list'],
  [{ en: { phrases: { filler: 'hm' } } }, 'en.phrases.filler must be a list of texts'],
  [{ en: { phrases: { filler: ['hm'] } } }, 'en.phrases.filler needs at least two'],
  [{ en: { phrases: { filler: ['hm', ' '] } } }, 'en.phrases.filler[1] must have from 1'],
  [{ en: { phrases: { filler: ['hm', 'Hm'] } } }, 'en.phrases.filler[1] "Hm" is also phrases.filler[0]'],
  [{ en: { phrases: { filler: ['hm', 'one sec'] } } }, '"one sec" is also phrases.request[0]'],
  [{ en: { control: { cancel: ['(stop|halt'] } } }, 'en.control.cancel[0] "(stop|halt" lacks a closing ")"'],
  [{ en: { control: { cancel: ['stop]'] } } }, 'has a stray "]"'],
  [{ en: { control: { cancel: ['stop|'] } } }, 'has an empty choice'],
  [{ en: { answers: { yes: ['[yes]'] } } }, 'needs a word that is not optional'],
  [{ en: { control: { cancel: ['stop <what>'] } } }, 'uses <what>, which is not in "terms"'],
  [{ nl: { terms: { a: 'x <a>' }, control: { cancel: ['<a>'] } } }, 'a term that uses itself'],
  [{ nl: { terms: { a: ['x'] } } }, 'nl.terms.a must be a text'],
])('refuses %j, naming the file and the entry', (content, problem) => {
  expect(() => load(content)).toThrow(StartError);
  expect(() => load(content)).toThrow(`REFLEX_PACKS (${file})`);
  expect(() => load(content)).toThrow(problem);
});

it('reads UTF-16 and comments', () => {
  load(Buffer.from('\uFEFF{"en": {"phrases": {"filler": ["Voilà", "Bon"]}}} // mine', 'utf16le'));
  expect(loadPacks(file).get('en')?.phrases.filler).toEqual(['Voilà', 'Bon']);
});

it('refuses a file that is not there', () => {
  expect(() => loadPacks(join(directory, 'absent.json'))).toThrow(/absent\.json.*ENOENT/);
});
