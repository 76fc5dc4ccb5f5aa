import { planLocally } from './plan-locally';

const plan = (text: string) =>
  planLocally(text).map(({ skillId, arguments: args }) => `${skillId}(${Object.values(args).join('|')})`);

it.each([
  ["remember that I'm vegetarian", "I'm vegetarian"],
  ['Please remember that the spare key is under the pot.', 'the spare key is under the pot'],
  ['can you remember that I like tea, not coffee?', 'I like tea, not coffee'],
  ['remember my birthday is 4 May', 'my birthday is 4 May'],
  ['remember my sister lives in Oslo', 'my sister lives in Oslo'],
  ["don't forget that I never eat pork", 'I never eat pork'],
  ['remember: Bo is my brother', 'Bo is my brother'],
  ['I’m vegetarian', "I'm vegetarian"],
  ['I am allergic to nuts and eggs.', 'I am allergic to nuts and eggs'],
])('remembers from "%s"', (text, fact) => {
  expect(plan(text)).toEqual([`memory.remember(${fact})`]);
});

it.each([
  ["forget that I'm vegetarian", "I'm vegetarian"],
  ['please forget my birthday', 'my birthday'],
  ["I'm not vegetarian anymore", "I'm vegetarian"],
  ['I am no longer allergic to nuts', 'I am allergic to nuts'],
  ['forget where I live', 'where I live'],
  ['forget what I said about cats', 'cats'],
  ['forget everything you know about me', 'everything you know about me'],
])('forgets from "%s"', (text, fact) => {
  expect(plan(text)).toEqual([`memory.forget(${fact})`]);
});

it.each([
  'what do you know about me?',
  'What do you remember?',
  "what's my name?",
  'do you know who I am?',
  'do you remember me?',
  'what have you got saved about me?',
  'tell me everything you know about me',
])('recalls for "%s"', (text) => {
  expect(plan(text)).toEqual(['memory.recall()']);
});

it('takes "remember to" for a reminder', () => {
  expect(plan('remember to call mum at 5')).toEqual(['reminders.add_item(call mum|at 5)']);
  expect(plan('remember to buy milk')).toEqual(plan('remind me to buy milk'));
});

it('plans a fact and a request from one message, in either order', () => {
  const [fact, item] = ["memory.remember(I'm vegan)", 'reminders.add_item(tofu|shopping)'];
  expect(plan("remember that I'm vegan and add tofu to my shopping list")).toEqual([fact, item]);
  expect(plan("add tofu to my shopping list and remember that I'm vegan")).toEqual([item, fact]);
});

it.each([
  "actually forget that I don't need it",
  'remember that time we went to Rome',
  'remember that I was ill?',
  'remember my first day',
  'do you remember that I like tea',
  "I can't remember that I said so",
  "don't remember that I like tea",
  "she said remember that I'm vegan",
  "remember that I'm vegan, just kidding",
  "I'm not vegetarian",
  "I'm vegetarian?",
  "I'm allergic to that",
  'forget that',
  'forget that last one',
  'forget that, what time is it',
  'forget my shopping list',
  'I always forget my keys',
  'what do you know about Rome?',
])('leaves memory alone for "%s"', (text) => {
  expect(plan(text).filter((call) => call.startsWith('memory.'))).toEqual([]);
});
