import { retryDelayMs } from './back-off';

it('doubles the wait up to the longest, however many attempts there were', () => {
  const waits = [0, 1, 2, 3, 5000].map((attempt) => retryDelayMs(attempt, { firstMs: 100, longestMs: 500 }));
  expect(waits).toEqual([100, 200, 400, 500, 500]);
});
