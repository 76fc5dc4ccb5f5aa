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
  'yes, change it',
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

describe('a yes that names an action', () => {
  const clear = { skillId: 'reminders.clear_list', action: 'clear the shopping list' };
  const remove = { skillId: 'reminders.remove_item', action: 'remove "book" from the shopping list' };
  const send = { skillId: 'mail.sendMessage', action: 'run mail.sendMessage with text "delete it"' };
  const book = { skillId: 'tables.create_booking', action: 'run tables.create_booking' };
  const unbook = { skillId: 'tables.cancel_booking', action: 'run tables.cancel_booking' };
  const unlock = { skillId: 'door.unlock', action: 'run door.unlock' };
  const calls = [clear, remove, send, book, unbook, unlock];

  it.each([
    ['en', 'yes, delete it', [clear, remove]],
    ['en', 'ok go ahead and remove them please', [clear, remove]],
    ['en', 'yes, delete the list', [clear]],
    ['en', 'Yes, clear the shopping list.', [clear]],
    ['en', 'yes, clear the todo list', []],
    ['en', 'yes, remove book from the shopping list', [remove]],
    ['en', 'yes, send it', [send]],
    ['en', 'book it', [book]],
    ['en', 'yes, confirm the booking', [book]],
    ['en', 'yes, unlock it', [unlock]],
    ['en', 'yes, I will unlock it', []],
    ['en', "yes, don't unlock it", []],
    ['en', 'yes, delete it and send it', []],
    ['en', 'yes, change it', []],
    ['en', 'yes, do it', calls],
    ['en', 'all in order, nothing to change', calls],
    ['en', 'Yes, that is what I want', calls],
    ['es', 'sí, bórrala', [clear, remove]],
    ['es', 'sí, está bien, bórrala', [clear, remove]],
    ['es', 'sí, borra la lista', [clear]],
    ['es', 'sí, envíalo', [send]],
    ['es', 'sí, eso es lo que quiero', calls],
    ['fr', 'oui, supprime-la', [clear, remove]],
    ['fr', "oui, tu peux l'envoyer", [send]],
    ['fr', "oui, c'est ce que je veux", calls],
    ['de', 'ja, lösch sie', [clear, remove]],
    ['de', 'ja, bitte buchen', [book]],
    ['de', 'ja, genau das will ich', calls],
    ['it', 'sì, cancellala', [clear, remove]],
    ['it', 'sì, invialo pure', [send]],
    ['it', 'sì, è quello che voglio', calls],
    ['pt', 'sim, pode apagar', [clear, remove]],
    ['pt', 'sim, apaga-a', [clear, remove]],
    ['pt', 'sim, é isso que eu quero', calls],
  ])('in %s, %j approves only the calls that do it', (language, text, approved) => {
    expect(calls.filter((call) => reader.read(text, language, call) === 'yes')).toEqual(approved);
  });

  it.each([
    ['en', 'no, delete it'],
    ['en', 'yes, delete it tomorrow'],
    ['en', 'yes, delete the other one'],
    ['es', 'sí, pero bórrala mañana'],
    ['es', 'sí, no la borres'],
    ['es', 'bórrala si puedes'],
    ['es', 'hazlo si es correcto'],
    ['es', 'si todo está bien, bórrala'],
    ['fr', 'oui, ne la supprime pas'],
    ['fr', "oui, supprime l'autre"],
    ['de', 'ja, lösch sie nicht'],
    ['de', 'ja, wenn es geht'],
    ['it', 'sì, cancellala domani'],
    ['pt', 'sim, apaga a outra'],
  ])('in %s, %j neither approves nor denies', (language, text) => {
    expect(reader.read(text, language, clear)).toBe('other');
  });
});

it.each([
  "Yes, that's just how I want it. Thanks for checking!",
  'sure, you are a lifesaver',
  'the answer is a resounding yes',
  'you betcha',
  'definately',
  "that's corect",
])('approves a whole sentence, slang or a slip: %j', (text) => expect(reader.read(text, 'en')).toBe('yes'));

it('approves nothing when an affirmative is followed by a reservation of any kind', () => {
  const reservations = [
    ...['no', 'not yet', 'the other one', 'tomorrow', '100', '10/4', 'for two', 'both', 'almost right'],
    ...['if that is ok', 'when you are ready', 'as long as it works', 'I have to confirm', 'just kidding'],
    ...['I will book it', 'I did book it', 'is that right', 'does that work', "that's ncorrect", 'night'],
  ];
  const replies = ['yes', 'yeah', 'ok', 'sure', 'sounds good'].flatMap((yes) =>
    reservations.map((more) => `${yes}, ${more}`),
  );
  expect(replies.filter((text) => reader.read(text, 'en') === 'yes')).toEqual([]);
});

it.each([
  ['leaves a choice open', ['both would work', 'both are fine', 'all of them are good', 'all would work']],
  ['breaks off', ['yes and', 'ok so...']],
  ['asks for a correction', ['please correct', 'right answer please']],
  ['may decline politely', ["it's ok, thanks", 'all good thanks']],
  ['guesses', ['that must be true', 'it should be right']],
  ['makes a request of its own', ['confirm my reservation', 'I want to confirm the booking', 'play that']],
])('approves nothing on a reply that %s', (_, replies) => {
  expect(replies.filter((text) => reader.read(text, 'en') === 'yes')).toEqual([]);
});

it.each(["yes, that's ok, thanks", 'yes, place my order', 'ok so go ahead', "that's correct, please do"])(
  'still approves on %j',
  (text) => expect(reader.read(text, 'en')).toBe('yes'),
);

it.each(["that's all I need, thanks", 'I want to make a transfer', "you're a lifesaver", "I can't wait"])(
  'needs an affirmative, which %j lacks',
  (text) => expect(reader.read(text, 'en')).toBe('other'),
);
