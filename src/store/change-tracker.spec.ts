import fc from 'fast-check';
import { ChangeTracker, type Edit, applyEdits } from './change-tracker';

const copyOf = <T>(value: T) => JSON.parse(JSON.stringify(value)) as T;

function containersIn(value: unknown): object[] {
  return typeof value === 'object' && value ? [value, ...Object.values(value).flatMap(containersIn)] : [];
}

const key = fc.constantFrom('a', 'b', 'c', '0', 'constructor', 'length', '__proto__');
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(null, undefined, 0, 1, '', 'x', true),
    fc.array(tie('value'), { maxLength: 4 }),
    fc.array(fc.tuple(key, tie('value')), { maxLength: 3 }).map(Object.fromEntries),
  ),
}));
const change = fc.record({ where: fc.nat(), how: fc.nat(4), at: fc.nat(4), key, value, look: fc.boolean() });

it('gives edits that bring a stored copy up to date, whatever is changed in place', () => {
  const property = fc.property(fc.array(change, { maxLength: 30, size: 'max' }), (changes) => {
    const live = { list: [{ a: 1 }, { a: 2 }, 'x'], other: {} };
    const [stored, tracker] = [copyOf(live), new ChangeTracker(live, new Set())];
    for (const { where, how, at, key, value, look } of structuredClone(changes)) {
      const all = containersIn(live);
      const target = all[where % all.length]!;
      if (!Array.isArray(target)) {
        if (how === 0) Reflect.deleteProperty(target, key);
        else
          Object.defineProperty(target, key, { value, enumerable: true, writable: true, configurable: true });
      } else if (how === 0) target.splice(at, 2);
      else if (how === 1) target.reverse();
      else target.splice(at, how % 2, value);
      if (look) applyEdits(stored, copyOf(tracker.changes(live)));
    }
    applyEdits(stored, copyOf(tracker.changes(live)));
    const entries = (_: string, each: unknown) =>
      each && typeof each === 'object' && !Array.isArray(each)
        ? ['object', Object.entries(each).sort(([a], [b]) => (a < b ? -1 : 1))]
        : each;
    expect(JSON.stringify(stored, entries)).toBe(JSON.stringify(copyOf(live), entries));
    expect(tracker.changes(live)).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

it('names only the items that came and went in a list', () => {
  const live = { list: ['a', 'b', 'c', 'd', 'e'].map((text) => ({ text })) };
  const tracker = new ChangeTracker(live, new Set());
  live.list = [...live.list.filter(({ text }) => text !== 'a' && text !== 'c'), { text: 'f' }];
  expect(tracker.changes(live)).toEqual<Edit[]>([[['list', 0]], [['list', 1]], [['list', 3], { text: 'f' }]]);
});

it('does not look inside a fixed member', () => {
  const look = jest.fn();
  const live = { result: Object.defineProperty({}, 'details', { get: look, enumerable: true }) };
  const tracker = new ChangeTracker(live, new Set(['result']));
  expect(tracker.changes(live)).toEqual([]);
  expect(look).not.toHaveBeenCalled();
  live.result = { status: 'success' };
  expect(tracker.changes(live)).toEqual([[['result'], { status: 'success' }]]);
});
