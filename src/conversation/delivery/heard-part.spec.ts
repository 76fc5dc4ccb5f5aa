import { whereCutOff } from './heard-part';

const SENT = [
  { kind: 'reflex' as const, parts: ['one sec'] },
  { kind: 'reply' as const, parts: ["It's 5 o'clock."] },
  { kind: 'notice' as const, parts: ['OK to pay 𝒜na?'] },
];

it.each([
  ['', { index: 0, chars: 0 }],
  ['one sec.', { index: 1, chars: 0 }],
  ['one sec.\n\nIt’s 5', { index: 1, chars: 7 }],
  ["It's 5", { index: 1, chars: 7 }],
  ["one sec It's 5 o'clock. OK to pay 𝒜", { index: 2, chars: 12 }],
  ['one sec Its 5 oclock OK to pay 𝒜na', undefined],
  ["It's 5 o'clock. OK to pay 𝒜na? And more.", undefined],
  ['Something else', undefined],
])('finds where %j stops short', (copy, cut) => {
  expect(whereCutOff(SENT, copy)).toEqual(cut);
});
