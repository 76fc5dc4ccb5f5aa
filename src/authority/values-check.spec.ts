import { verdictIn } from './values-check';

const VALUES = ['one', 'two', 'three'];

it.each([
  ['no', 'clear', []],
  ['**No.**\n', 'clear', []],
  ['yes 2', 'against', ['two']],
  ['Yes: values 1 and 3. It costs 2 euros.', 'against', ['one', 'three']],
  ['yes, because it would spend over 2 euros', 'against', VALUES],
  ['yes 9', 'against', VALUES],
  ['no?', 'unclear', VALUES],
  ['No, that is not allowed', 'unclear', VALUES],
  ['', 'unclear', VALUES],
])('reads %j as %s', (answer, verdict, values) => {
  expect(verdictIn(answer, VALUES)).toEqual({ verdict, values });
});
