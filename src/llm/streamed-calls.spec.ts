import fc from 'fast-check';
import { chunkSizes, split } from '../../test/support/chunks';
import { nestsTooDeep } from '../runtime/nesting';
import { StreamedCalls } from './streamed-calls';

function read(deltas: readonly unknown[]) {
  const calls = new StreamedCalls();
  const counted = deltas.reduce<number>((sum, delta) => sum + calls.add(delta), 0);
  return { calls: calls.all, counted };
}

const options = { seed: 1, numRuns: 300 };

it('keeps nothing that is too deep to store, and leaves such arguments too deep to run', () => {
  const deep: unknown = JSON.parse('['.repeat(30_000) + ']'.repeat(30_000));
  const { calls } = read([{ id: 'a', function: { name: 'f', arguments: { deep } }, deep, signature: 's' }]);
  expect(JSON.stringify(calls).length).toBeLessThan(200);
  expect(calls[0]?.extra).toEqual({ signature: 's' });
  expect(nestsTooDeep(JSON.parse(calls[0]!.arguments))).toBe(true);
});

it('keeps only the first few extra fields', () => {
  const { calls } = read(Array.from({ length: 100 }, (_, at) => ({ id: 'a', [`field${at}`]: at })));
  expect(Object.keys(calls[0]!.extra)).toHaveLength(16);
});

it('puts calls together however they are split and labelled', () => {
  const call = fc.record({
    name: fc.constantFrom('add', 'read'),
    arguments: fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 2 })).map((args) => JSON.stringify(args)),
  });
  const label = fc.constantFrom('id', 'index', 'both', 'first id', 'name');
  fc.assert(
    fc.property(fc.array(call, { maxLength: 4 }), label, chunkSizes, (sent, labelled, sizes) => {
      const deltas = sent.flatMap(({ name, arguments: args }, index) =>
        ['', ...split(args, sizes)].map((piece, at) => ({
          id: ['id', 'both'].includes(labelled) || (labelled === 'first id' && at === 0) ? `c${index}` : null,
          index: ['index', 'both'].includes(labelled) ? index : undefined,
          function: { name: at === 0 || labelled === 'name' ? name : null, arguments: piece },
        })),
      );
      expect(read(deltas).calls).toMatchObject(sent);
    }),
    options,
  );
});

it('takes any deltas, and counts every id and argument that it keeps', () => {
  const field = fc.oneof(fc.constantFrom('', 'a', '{}', '{', 0, 1, null), fc.jsonValue({ maxDepth: 2 }));
  const some = { requiredKeys: [] };
  const named = fc.record({ name: field, arguments: field }, some);
  const delta = fc.oneof(field, fc.record({ id: field, index: field, function: named, more: field }, some));
  fc.assert(
    fc.property(fc.array(delta), (deltas) => {
      const { calls, counted } = read(deltas);
      expect(calls.length).toBeLessThanOrEqual(deltas.length);
      const kept = new Set(calls.map(({ id }) => id));
      expect([...kept, ...calls.map((call) => call.arguments)].join('').length).toBeLessThanOrEqual(counted);
    }),
    options,
  );
});
