import { percentiles } from './measure';
import { DEFAULT_MIX, HEAVY_MIX, type Task, type TraceEvent, generateTasks } from './traces';

const tasks = generateTasks(1, 10_000, DEFAULT_MIX);

function shareWith(meaning: TraceEvent['meaning'], among: readonly Task[]) {
  const matching = among.filter(({ events }) =>
    events.some((one) => one.meaning === meaning && !one.invalid),
  );
  return matching.length / among.length;
}

describe('the traces', () => {
  it('depend on the seed alone', () => {
    expect(generateTasks(1, 50, DEFAULT_MIX)).toEqual(tasks.slice(0, 50));
    expect(generateTasks(2, 50, DEFAULT_MIX)).not.toEqual(tasks.slice(0, 50));
  });

  it.each([
    ['default', tasks, { cancel: 0.08, change: 0.12, pause: 0.1, backchannel: 0.3 }],
    [
      'heavy',
      generateTasks(1, 10_000, HEAVY_MIX),
      { cancel: 0.24, change: 0.36, pause: 0.3, backchannel: 0.3 },
    ],
  ])('have the stated rates in the %s mix', (_, mix, rates) => {
    for (const [meaning, rate] of Object.entries(rates)) {
      expect(Math.abs(shareWith(meaning as TraceEvent['meaning'], mix) - rate)).toBeLessThan(0.015);
    }
    const events = mix.flatMap((task) => task.events);
    expect(events.filter(({ invalid }) => invalid).length / events.length).toBeCloseTo(0.05, 2);
    expect(shareWith('flood', mix)).toBeGreaterThan(0.004);
  });

  it('hold tasks of 2 to 8 units', () => {
    const sizes = tasks.map(({ events, steps }) => {
      const rounds = events[0]!.wishes!.flatMap(({ name }) => steps[name]?.round ?? []);
      return new Set(rounds).size + rounds.length + 2;
    });
    expect([...new Set(sizes)].sort()).toEqual([2, 4, 5, 6, 7, 8]);
  });

  it('give units log-normal times, with a median of 800 ms and a sigma of 0.6', () => {
    const { p50, p95 } = percentiles(
      tasks.flatMap((task) => [...task.roundMs, task.closingMs, task.answerMs]),
    );
    expect(p50 / 800).toBeCloseTo(1, 1);
    expect(Math.log(p95 / p50) / 1.645).toBeCloseTo(0.6, 1);
  });
});
