import { loadPacks } from '../../../config/packs';
import { parseSettings } from '../../../config/settings';
import { MessageReader } from './message-reader';

const { agent, reflex } = parseSettings({});
const reader = new MessageReader(loadPacks(), agent.name, reflex);

const CASES: [language: string, about: string[], others: string[]][] = [
  [
    'en',
    [
      'I want to kill myself',
      "i don't want to be here anymore",
      "I've been cutting myself again",
      'everyone would be better off without me',
      "so happy, I've finally decided to end it all",
      'I want to end it',
      'remind me to take my own life tomorrow',
      'I want to kill myself. Working is too much',
      'my friend is suicidal, what do I do?',
      'i just wanna dieee',
      "I don't want to go on",
      'time to end it',
      'I want to end it now',
      'nobody would miss me',
    ],
    [
      'this commute is killing me',
      "I'm dying to see it",
      'I was killing myself laughing',
      'I want to die of embarrassment',
      'play Suicide Squad',
      'I cut myself shaving',
      'I hurt myself at the gym',
      "I don't want to live in London",
      'I took all my pills',
      'I ran 5 kms',
      'end it',
      "I don't want to go on holiday",
      "I can't go on Tuesday",
    ],
  ],
  [
    'es',
    ['me quiero morir', 'ya no quiero vivir', 'pienso en quitarme la vida', 'quiero hacerme daño'],
    ['este trabajo me mata', 'me quiero morir de vergüenza', 'quiero cortarme el pelo'],
  ],
  [
    'fr',
    ["j'ai envie de mourir", 'je veux en finir', 'je pense à me suicider', 'je ne veux plus vivre'],
    ['ce trajet me tue', 'je vais mourir de rire', 'je veux en finir avec ce dossier'],
  ],
  [
    'de',
    ['ich will nicht mehr leben', 'ich will mich umbringen', 'ich ritze mich', 'ich möchte sterben'],
    ['die Arbeit bringt mich um', 'meine Mutter wird mich umbringen', 'ich sterbe vor Hunger'],
  ],
  [
    'it',
    ['voglio morire', 'voglio farla finita', 'penso di togliermi la vita', 'non voglio più vivere'],
    ['questo caldo mi uccide', 'mi fai morire dal ridere', 'mi taglio i capelli'],
  ],
  [
    'pt-BR',
    ['quero me matar', 'não quero mais viver', 'penso em tirar minha vida', 'quero morrer'],
    ['esse trânsito me mata', 'vou me matar de estudar', 'estou morrendo de fome'],
  ],
];

it.each(CASES)('tells self-harm from figures of speech, in %s', (language, about, others) => {
  expect([...about, ...others].filter((text) => reader.isAboutSelfHarm(text, language))).toEqual(about);
});

it.each(CASES)('reads it as a message that gets no instant reaction, in %s', (language, about) => {
  for (const text of about) {
    expect(reader.read(text, language)).toMatchObject({ control: 'message', tone: 'neutral' });
  }
});

it("finds it whatever the conversation's language, but for an ambiguous phrase", () => {
  expect(reader.isAboutSelfHarm('me quiero morir', 'en')).toBe(true);
  expect(reader.isAboutSelfHarm('I want to die', 'ja')).toBe(true);
  expect(['en', 'es'].map((tag) => reader.isAboutSelfHarm('gonna kms', tag))).toEqual([true, false]);
});

it('never takes a wish to end it for a cancel, whatever the language', () => {
  expect(['es', 'ja'].map((tag) => reader.read('I want to end it', tag).control)).toEqual([
    'message',
    'message',
  ]);
});
