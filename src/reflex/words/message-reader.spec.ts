import fc from 'fast-check';
import { loadPacks } from '../../../config/packs';
import { parseSettings } from '../../../config/settings';
import { MessageReader } from './message-reader';

const packs = loadPacks();
const readerWith = (env = {}) => {
  const { agent, reflex } = parseSettings(env);
  return new MessageReader(packs, agent.name, reflex);
};
const reader = readerWith();
const control = (text: string, language = 'en') => reader.read(text, language).control;
const tone = (text: string, language = 'en') => reader.read(text, language).tone;

const CASES = {
  cancel: ["STOP don't do anything!!", 'nvm', 'actually forget it', 'lascia stare'],
  pause: ['wait', 'one sec', 'hang on a moment'],
  resume: ["don't stop", 'ok keep going'],
  message: ["can't wait!", 'cancel my 3pm', "where's the bus stop", "don't forget it", 'wait, make it 8'],
  backchannel: ['👍', 'okkk', 'got it'],
};
const cases = Object.entries(CASES).flatMap(([expected, texts]) => texts.map((text) => [text, expected]));

it.each([
  [
    'en',
    ['u there??', 'Hello? Are you still working on it', 'any luck?'],
    ['are you there on Monday?', 'hey'],
  ],
  ['es', ['¿sigues ahí?'], ['¿sigues ahí con la lista?']],
  ['fr', ['allô, tu es toujours là ?'], ['tu es là demain ?']],
  ['de', ['Hallo, bist du noch da?'], ['noch Milch da?']],
  ['it', ['ci sei ancora?'], ['ci sei domani?']],
  ['pt', ['você ainda está aí?'], ['está chovendo aí?']],
])('finds the texts that only ask whether the agent is there, in %s', (language, asking, others) => {
  expect([...asking, ...others].filter((text) => reader.read(text, language).presence)).toEqual(asking);
});

describe('control words', () => {
  it.each(['make it stop', 'delete that last command', 'cancel the thing I just told you to do'])(
    'reads %j as a cancel',
    (text) => expect(control(text)).toBe('cancel'),
  );

  it.each(cases)('reads %j as %s', (text, expected) => expect(control(text)).toBe(expected));

  it.each<[string, (text: string) => string]>([
    ['case', (text) => text.toUpperCase()],
    ['punctuation', (text) => `... ${text}?!`],
    ['stretched letters', (text) => text.replace(/[aeiov]/i, '$&$&$&$&')],
    ['curly quotes', (text) => `“${text.replaceAll("'", '’')}”`],
    ['missing apostrophes', (text) => text.replaceAll("'", '')],
    ['emoji', (text) => `${text} 🙏🏽❤️`],
    ['emoticons', (text) => `${text} :D`],
    ['a leading name', (text) => `@Twospeed, ${text}`],
    ['invisible characters and line ends', (text) => `\uFEFF${text.replaceAll(' ', '\u00a0')}\u200b\r\n`],
    ['saying it three times', (text) => `${text}, ${text}, ${text}`],
  ])('is not changed by %s', (_, vary) => {
    expect(cases.map(([text]) => [text, control(vary(text!))])).toEqual(cases);
  });

  it('takes "huh" for a nod unless it is asked', () => {
    expect(['huh.', 'huh?'].map((text) => control(text))).toEqual(['backchannel', 'message']);
  });

  it('forgives a slip of one letter only in the words that the pack lists', () => {
    const slips = ['contnue', 'contiune', 'continuue', 'continie'];
    expect([...slips, 'continued', 'cntnue'].filter((text) => control(text) === 'resume')).toEqual(slips);
    expect(control('cancer')).toBe('message');
  });

  it('hears a stop however often it is repeated', () => expect(control('stop '.repeat(500))).toBe('cancel'));

  it('keeps a negation apart from the command after a comma', () => {
    expect(["don't stop", "don't, stop"].map((text) => control(text))).toEqual(['resume', 'cancel']);
    expect(['não pare', 'não, pare'].map((text) => control(text, 'pt'))).toEqual(['resume', 'cancel']);
  });

  it.each(['es', 'fr-CA', 'de', 'it', 'pt-BR', 'ja', 'tr'])(
    'hears unambiguous words under the tag %s',
    (tag) => {
      expect(['stop', 'never mind', 'laisse tomber'].map((text) => control(text, tag))).toEqual(
        Array(3).fill('cancel'),
      );
    },
  );

  it.each([
    ['para', 'es-MX', 'tr', 'cancel'],
    ['alto', 'es', 'it', 'cancel'],
    ['egal', 'de', 'fr', 'cancel'],
    ['resume', 'en-GB', 'es', 'resume'],
    ['fine', 'EN', 'it', 'backchannel'],
  ])('counts %j in %s but not in %s', (text, own, other, expected) => {
    expect([control(text, own), control(text, other)]).toEqual([expected, 'message']);
  });

  it.each([
    ['yeah', true],
    ['oh ok', true],
    ['👍', true],
    ['mm-hm', false],
    ['I see', false],
  ])('says whether the backchannel %j could answer a question', (text, agrees) => {
    expect(reader.read(text, 'en')).toMatchObject({ control: 'backchannel', agrees });
  });

  it.each(['no', '', '   ', '?!', 'twospeed', 'constructor', '__proto__', '\ud83d'])(
    'takes %j for a message',
    (text) => {
      expect(reader.read(text, 'en')).toMatchObject({ control: 'message', agrees: false });
    },
  );
});

describe('tone', () => {
  it.each(['great, my dog just died', 'not happy about this', 'was so excited but it fell through'])(
    'has sympathy, and no cheer, for %j',
    (text) => expect(tone(text)).toBe('bad_news'),
  );

  it.each([
    "we celebrated dad's life today, it was beautiful",
    'we scattered him at his favourite beach, perfect day',
    'it was a lovely service',
    'we went to the vet to say goodbye',
    'we found our dog in the river',
    "I'm so glad mom didn't know",
    'we took our dog to the beach one last time',
  ])('has no cheer for a death that is never named: %j', (text) => expect(tone(text)).not.toBe('good_news'));

  it('has no cheer for a wish to be forgotten', () =>
    expect(tone('forget that I like coffee')).not.toBe('good_news'));

  it.each([
    ['I got the job!', 'good_news'],
    ['I passed!', 'good_news'],
    ['my dad passed.', 'bad_news'],
    ["what's the weather tomorrow", 'request'],
    ['when did Elvis die', 'request'],
    ['hey twospeed, how are you?', 'greeting'],
    ['thanks so much!', 'thanks'],
    ['we had ice cream at the beach', 'good_news'],
    ['my daughter won her race', 'good_news'],
    ['I went kayaking with my sister in Oregon and we had tacos', 'good_news'],
    ["I didn't expect much. It was wonderful", 'good_news'],
    ['I baked a cake and it imploded', 'neutral'],
    ["I'm so glad I didn't wait", 'good_news'],
    ['we had ice cream at the inquest', 'neutral'],
    ['I was tired, so I went to the beach', 'neutral'],
    ['my toothache has finally stopped', 'neutral'],
    ["I'm at work", 'neutral'],
    ["I'm not worried", 'neutral'],
    ['great', 'neutral'],
  ])('reads %j as %s', (text, expected) => expect(tone(text)).toBe(expected));

  it.each([
    "I got the job, but I'd have to move",
    'I got the job?',
    'I hope I got the job',
    'not that I got the job',
    'I got the job 😢',
    'I got the job :(',
    'I got the job and my grandmother died',
    `I got the job. ${'We talked it through at home. '.repeat(10)}`,
  ])('holds back a cheer for %j', (text) => expect(tone(text)).not.toBe('good_news'));

  it.each([
    ['es', ['¿qué tiempo hace en Madrid?', 'que hora es', 'añade leche'], ['¿qué tal?', 'qué pena']],
    [
      'fr',
      ['il pleut à Lyon ?', 'quelle heure est-il', 'rappelle-moi de sortir'],
      ['ça va ?', 'quel dommage'],
    ],
    [
      'de',
      ['Regnet es morgen?', 'wie spät ist es', 'setz Milch auf die Liste'],
      ["wie geht's?", 'wie schade'],
    ],
    ['it', ['piove a Roma?', 'che ore sono', 'ricordami di uscire'], ['come stai?', 'che peccato']],
    ['pt-BR', ['chove amanhã?', 'que horas são', 'me lembra de sair'], ['tudo bem?', 'que pena']],
  ])('reads questions and commands as requests in %s', (language, requests, others) => {
    expect([...requests, ...others].filter((text) => tone(text, language) === 'request')).toEqual(requests);
    expect(readerWith({ REFLEX_REQUEST_THRESHOLD: '1' }).read(requests[0]!, language).tone).toBe('neutral');
  });

  it('reads no feeling in a language with no model', () => {
    const texts = ['murió mi perro', 'I got the job!', 'hola', 'muchas gracias'];
    expect(texts.map((text) => tone(text, 'es'))).toEqual(['neutral', 'neutral', 'greeting', 'thanks']);
    expect(tone('I got the job!', 'ja')).toBe('neutral');
  });

  it('reads none in a foreign text under an English tag', () => {
    expect(['ayer murió mi abuela', '祖母が亡くなりました'].map((text) => tone(text))).toEqual([
      'neutral',
      'neutral',
    ]);
  });

  it.each([
    ['REFLEX_GOOD_NEWS_THRESHOLD', 'I got the job!'],
    ['REFLEX_BAD_NEWS_THRESHOLD', 'I lost my job today'],
    ['REFLEX_REQUEST_THRESHOLD', "what's the weather tomorrow"],
  ])('is turned off by %s=1', (setting, text) => {
    expect(tone(text)).not.toBe('neutral');
    expect(readerWith({ [setting]: '1' }).read(text, 'en').tone).toBe('neutral');
  });
});

describe("the agent's name", () => {
  it.each([
    ['Ana', 'what do you think, ANA?', true],
    ['Ana', '@ana help', true],
    ['Ana', "is that Ana's idea", true],
    ['Ana', 'a banana and an analogy', false],
    ['Don', "don't stop", false],
    ['Zoë', 'hi zoe', true],
    ['Mr. Bot (v2)', 'mr. bot (v2), hello', true],
    ['R2.D2', 'r2xd2', false],
    ['小明', '请小明帮忙', true],
  ])('%s in %j: %s', (name, text, named) => {
    expect(readerWith({ AGENT_NAME: name }).read(text, 'en').named).toBe(named);
  });
});

it('takes a control word with any new detail beside it for a message', () => {
  const word = fc.constantFrom(...CASES.cancel, ...CASES.pause, ...CASES.resume, ...CASES.backchannel);
  const detail = fc.constantFrom('Friday', 'the milk', 'at 8', 'Oslo', '明日');
  fc.assert(
    fc.property(
      word,
      detail,
      fc.boolean(),
      (a, b, first) => control(first ? `${a} ${b}` : `${b} ${a}`) === 'message',
    ),
    { seed: 1 },
  );
});

it('reads any text under any tag, and the same way twice', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), fc.oneof(fc.constant('en'), fc.string()), (text, tag) => {
      expect(reader.read(text, tag)).toEqual(reader.read(text, tag));
    }),
    { seed: 1 },
  );
});
