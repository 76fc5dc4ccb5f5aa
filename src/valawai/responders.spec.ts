import { Responders } from './responders';

/** How many of its lines are answered when a speaker follows each bubble after `gapMs`. */
function answered(speaker: string, gapMs: number, responders = new Responders(['HUMAN'])) {
  for (let line = 0; line < 100; line++) {
    const at = line * 20_000;
    if (responders.judge(speaker, { cursor: line, at }, at + gapMs) !== 'person') return line;
  }
  return Infinity;
}

it.each([
  ['OTHER', 50, 3],
  ['OTHER', 5000, 11],
  ['OTHER', 16_000, Infinity],
  ['HUMAN', 50, Infinity],
])('answers %s, %d ms behind each bubble, %d times', (speaker, gapMs, times) => {
  expect(answered(speaker, gapMs)).toBe(times);
});

it('counts several lines after one bubble as one answer', () => {
  const responders = new Responders([]);
  for (let now = 0; now < 20; now++)
    expect(responders.judge('Ana', { cursor: 1, at: 0 }, now)).toBe('person');
});

it('gives a speaker a fresh start after a silence, or after a known person', () => {
  const bubble = { cursor: 500, at: 0 };
  for (const [speaker, now] of [['OTHER', 16_000] as const, ['HUMAN', 1] as const]) {
    const responders = new Responders(['HUMAN']);
    answered('OTHER', 50, responders);
    expect(responders.judge('OTHER', bubble, 1)).toBe('responder');
    responders.judge(speaker, bubble, now);
    expect(responders.judge('OTHER', bubble, 1)).toBe('person');
  }
});
