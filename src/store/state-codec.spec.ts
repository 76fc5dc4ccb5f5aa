import { StateCodec, type StatePart, type StoredState } from './state-codec';

type Value = { state: { turn: string[] | null; count: number }; history: string[] };

/** A conversation's rows, as commits leave them. */
function setUp() {
  let codec = new StateCodec<Value>(new Set());
  const rig = {
    value: { state: { turn: [], count: 0 }, history: [] } as Value,
    stored: { busy: false, at: 0, state: '', history: '', parts: [] as StatePart[] } as StoredState,
    written: 0,
    commit() {
      const { part, dropBelow = 0, ...row } = codec.encode(rig.value, rig.value.state.turn !== null, 0);
      rig.stored = {
        ...row,
        parts: [...rig.stored.parts, ...(part ? [part] : [])].filter(({ number }) => number >= dropBelow),
      };
      rig.written += row.state.length + row.history.length + (part?.data.length ?? 0);
      expect(new StateCodec(new Set()).decode(rig.stored)).toEqual(rig.value);
    },
    reload() {
      codec = new StateCodec<Value>(new Set());
      rig.value = codec.decode(rig.stored);
    },
  };
  return rig;
}

it('keeps a small state in the row, and moves it back there when a big turn ends', () => {
  const rig = setUp();
  rig.commit();
  expect(rig.stored.parts).toEqual([]);
  rig.value.state.turn!.push('x'.repeat(5000));
  rig.commit();
  rig.value.state.count += 1;
  rig.commit();
  expect(rig.stored).toMatchObject({ state: '', parts: [{}, { data: '[[["state","count"],1]]' }] });
  rig.value.state.turn = null;
  rig.commit();
  expect(rig.stored.parts).toEqual([]);
});

it.each([10, 100])('writes each of %i additions once, through reloads', (count) => {
  const rig = setUp();
  for (let n = 0; n < count; n++) {
    rig.value.state.turn!.push(String(n).padEnd(8000, 'x'));
    rig.commit();
    if (n % 7 === 0) rig.reload();
  }
  expect(rig.written).toBeLessThan(1.1 * 8000 * count);
});

it('bounds the rows that a load reads, however many small changes there are', () => {
  const rig = setUp();
  rig.value.history.push('x'.repeat(5000));
  for (let n = 0; n < 200; n++) {
    rig.value.state.count += 1;
    rig.commit();
    if (n % 7 === 0) rig.reload();
    expect(rig.stored.parts.length).toBeLessThanOrEqual(41);
  }
});
