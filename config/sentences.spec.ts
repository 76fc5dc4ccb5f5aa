// @sandbox: it loads files through Jest.
import { AnswerReader } from '../src/authority/read-answer';
import { isQuestion } from '../src/conversation/delivery/bubbles/question';
import { MessageReader } from '../src/reflex/words/message-reader';
import { useJsonFiles } from '../test/support/json-files';
import { loadPacks } from './packs';
import { placeholdersOf } from './read-sentences';
import { ENGLISH, type SentenceKey, Sentences, type Template } from './sentences';
import { parseSettings } from './settings';

const file = useJsonFiles();
const packs = loadPacks();
const { agent, reflex } = parseSettings({});
const written = (tag: string) =>
  jest.requireActual<Record<string, Template>>(`./languages/${tag}.sentences.json`);
const inPack = (tag: string, from = packs) => new Sentences(from.get(tag)!.sentences, tag);
const KEYS = Object.keys(written('en')) as SentenceKey[];

describe.each(['en', 'es', 'fr', 'de', 'it', 'pt'])('the sentences of %s', (tag) => {
  const sentences = inPack(tag);

  it('have every key, with the same placeholders', () => {
    const shape = (of: string) =>
      Object.entries(written(of)).map(([key, template]) => [key, placeholdersOf(template)]);
    expect(shape(tag)).toEqual(shape('en'));
  });

  it('ask only where English asks', () => {
    const asking = (of: Sentences) => KEYS.filter((key) => isQuestion(of.say(key)));
    expect(asking(sentences)).toEqual(asking(ENGLISH));
  });

  it('offer a yes, a no and a stop that the pack reads as such', () => {
    const answers = new AnswerReader(packs, agent.name);
    const [yes = '', , no = ''] = sentences.say('approval_nudge').match(/\p{L}+/gu)!;
    const offered = [yes, no, sentences.say('button_yes'), sentences.say('button_no')];
    expect(offered.map((word) => answers.read(word, tag))).toEqual(['yes', 'no', 'yes', 'no']);
    const reader = new MessageReader(packs, agent.name, reflex);
    for (const key of ['review_stands', 'telegram_start'] as const) {
      const [, word = ''] = /["«„“]\s?(\p{L}+)/u.exec(sentences.say(key))!;
      expect(reader.read(word, tag).control).toBe('cancel');
    }
  });
});

it('never reads a value as a template', () => {
  expect(ENGLISH.say('action_add', { item: '{list} $& $1', list: '{item}' })).toBe(
    'add "{list} $& $1" to the {item} list',
  );
});

it("lays an admin's sentences over the shipped ones, and falls back to their English", () => {
  const cleared = { one: '{count} rzecz', few: '{count} rzeczy!', other: '{count} rzeczy' };
  const own = loadPacks(
    file({
      en: { sentences: { done: 'Very good.' } },
      es: { sentences: { done: 'Listo.' } },
      'es-MX': { sentences: { sorry: 'Perdón.' } },
      pl: { sentences: { list_cleared: cleared } },
      nl: { answers: { yes: ['ja'] } },
    }),
  );
  const done = ['en', 'es', 'es-mx', 'fr', 'pl', 'nl'].map((tag) => inPack(tag, own).say('done'));
  expect(done).toEqual(['Very good.', 'Listo.', 'Listo.', "C'est fait.", 'Very good.', 'Very good.']);
  expect([1, 3, 5].map((count) => inPack('pl', own).say('list_cleared', { count }))).toEqual([
    '1 rzecz',
    '3 rzeczy!',
    '5 rzeczy',
  ]);
  expect(inPack('nl', own).list(['a', 'b', 'c'])).toBe('a, b and c');
});

it.each([
  [{ soory: 'Oops.' }, 'es.sentences.soory is not a sentence'],
  [{ constructor: 'Oops.' }, 'es.sentences.constructor is not a sentence'],
  [{ reminder: '¡{cosa}!' }, 'es.sentences.reminder has the unknown placeholder {cosa}; it takes {item}'],
  [{ approval_question: '¿Seguro?' }, 'es.sentences.approval_question must keep {action}'],
  [{ review_question: 'Espera.' }, 'es.sentences.review_question must keep {action}'],
  [{ action_clear: 'vaciar algo' }, 'es.sentences.action_clear must keep {list}'],
  [{ done: ' ' }, 'es.sentences.done must have from 1 to'],
  [{ done: ['Listo.'] }, 'es.sentences.done must be a text'],
  [{ done: null }, 'es.sentences.done must be a text'],
  [{ list_cleared: { one: 'Uno.' } }, 'es.sentences.list_cleared must be a text, or texts by plural form'],
])('refuses to start with %j', (sentences, problem) => {
  expect(() => loadPacks(file({ es: { sentences } }))).toThrow(problem);
});
