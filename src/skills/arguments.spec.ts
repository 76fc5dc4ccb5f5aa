import { argumentChecker } from './arguments';

const check = (schema: object, args: object) =>
  argumentChecker({ type: 'object', ...schema })(JSON.stringify(args));

it('drops a null or "" only where the schema forbids it', () => {
  const properties = { replacement: { type: 'string' }, limit: { type: 'number' } };
  expect(
    check({ properties, additionalProperties: false }, { replacement: '', limit: null, x: null }),
  ).toEqual({
    valid: true,
    arguments: { replacement: '' },
  });
});

it('is not fooled by an asynchronous schema', () => {
  expect(check({ $async: true, required: ['to'] }, {})).toMatchObject({ valid: false });
});

it('reads a pattern that was written for another language', () => {
  const schema = { properties: { id: { type: 'string', pattern: '^[a-z]+\\_\\d$' } } };
  expect([check(schema, { id: 'a_1' }).valid, check(schema, { id: 'a-1' }).valid]).toEqual([true, false]);
});

it.each(['http://json-schema.org/draft-07/schema#', 'https://json-schema.org/draft/2020-12/schema'])(
  'checks against %s',
  ($schema) => {
    expect(check({ $schema, properties: { to: { type: 'string', format: 'email' } } }, { to: 'Bo' })).toEqual(
      {
        valid: false,
        problem: 'to must match format "email"',
      },
    );
  },
);
