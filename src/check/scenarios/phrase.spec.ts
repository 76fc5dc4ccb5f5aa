import { Phrase } from './phrase';

describe('a phrase', () => {
  it.each([
    ['figs', 'Fresh FIGS!', true],
    ['figs', 'configs', false],
    ['caf', 'café', false],
    ['3', '3°C', true],
    ['5', 'at 5pm', true],
    ['3', '13°C', false],
    ["can't do", 'I can’t\ndo that', true],
    ['a.b (c)', 'a.b (c)', true],
    ['a.b', 'axb', false],
    ['東京', '明日の東京は', true],
    ['/fig|date/', 'Dates', true],
    ['20', 20, true],
    ['20', 20.5, false],
    ['20', -20, false],
    ['true', true, true],
    ['red', ['green', 'red'], true],
  ])('%j against %j gives %j', (phrase, value, expected) => {
    expect(new Phrase(phrase).matches(value)).toBe(expected);
  });
});
