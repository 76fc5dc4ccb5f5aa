import { followUp } from './follow-up';

const OSLO = { skillId: 'weather.forecast', arguments: { location: 'Oslo', when: 'today' } };

it.each([
  ['actually, make it paris', { location: 'paris', when: 'today' }],
  ['no, New York', { location: 'New York', when: 'today' }],
  ['and tomorrow?', { location: 'Oslo', when: 'tomorrow' }],
  ['what about in rome on Friday', { location: 'rome', when: expect.stringContaining('Friday') }],
])('reads "%s" as a change to the forecast before', (text, args) => {
  expect(followUp(OSLO, text, false)).toEqual([{ ...OSLO, arguments: args }]);
});

it.each([
  'Paris',
  'no way',
  'sorry, wrong chat',
  'and call Mum',
  'what about dinner?',
  'actually never mind',
])('finds no place in "%s"', (text) => expect(followUp(OSLO, text, false)).toEqual([]));
