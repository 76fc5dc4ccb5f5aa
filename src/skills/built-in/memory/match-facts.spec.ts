import { matchFacts } from './match-facts';

const FACTS = [
  "I'm vegetarian",
  'I live in Oslo',
  'Ana is allergic to nuts',
  "I don't like olives",
  'my sister likes tea',
  'has a cat',
  'my cat is called Tom',
  'my locker is 12345',
  '我住在北京',
];

it.each([
  ['I am a vegetarian', ["I'm vegetarian"]],
  ['VEGETARIAN.', ["I'm vegetarian"]],
  ['where I live', ['I live in Oslo']],
  ['my nut allergy', ['Ana is allergic to nuts']],
  ["I'm allergic to nuts", ['Ana is allergic to nuts']],
  ['I do not like olives', ["I don't like olives"]],
  ['I have a cat', ['has a cat']],
  ['cat', ['has a cat', 'my cat is called Tom']],
  ['我住在北京。', ['我住在北京']],
])('is sure of what "%s" may mean', (words, facts) => {
  expect(matchFacts(words, FACTS, 'Ana')).toEqual({ facts, sure: true });
});

it.each([
  ["I'm allergic to bees", ['Ana is allergic to nuts']],
  ['I like olives', ["I don't like olives"]],
  ['I like tea', ['my sister likes tea']],
  ['my locker is 123456', ['my locker is 12345']],
  ['vegetables', []],
  ['that', []],
  ['%', []],
])('only suggests what resembles "%s"', (words, facts) => {
  expect(matchFacts(words, FACTS, 'Ana')).toEqual({ facts, sure: false });
});
