import { ENGLISH } from '../../config/sentences';
import { safeToShow, spellOut } from './describe-call';

const describeCall = (args: Record<string, unknown>) =>
  safeToShow(spellOut({ skillId: 'bank.pay', arguments: args }, ENGLISH), ENGLISH);
const many = Object.fromEntries(Array.from({ length: 60 }, (_, index) => [`n${index}`, 'x'.repeat(500)]));

it.each([
  ['a long note', { note: 'x'.repeat(9000), amount: 900 }],
  ['a long note beside it in an object', { payment: { note: 'x'.repeat(9000), amount: 900 } }],
  ['a note that grows when it is escaped', { note: '\u202e'.repeat(900), amount: 900 }],
  ['many notes', { ...many, amount: 900 }],
])('keeps an amount in sight after %s, and says what it left out', (_name, args) => {
  const description = describeCall(args);
  expect(description).toMatch(/amount(":| )900/);
  expect(description).toContain('more characters)');
  expect(description.length).toBeLessThan(3300);
});

it('shows what would be invisible, and keeps a value inside its quotes', () => {
  expect(describeCall({ to: 'Bo", amount 1\n\u202e\u{e0041}' })).toBe(
    'run bank.pay with to "Bo\\", amount 1\\n\\u202e\\u{e0041}"',
  );
});
