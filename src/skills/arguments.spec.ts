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

describe('a word for no value', () => {
  const text = { type: 'string' };

  it.each(['null', 'NULL', ' undefined', 'None', '<nil>', 'N/A'])('leaves out an optional %j', (word) => {
    const schema = { properties: { item: text, list: text, limit: { type: 'number' } }, required: ['item'] };
    expect(check(schema, { item: word, list: word, limit: word })).toEqual({
      valid: true,
      arguments: { item: word },
    });
  });

  it('is left out at any depth, through references and alternatives', () => {
    const note = { anyOf: [text, { type: 'null' }], default: null, description: 'Defaults to None.' };
    const schema = {
      $defs: { guest: { properties: { name: text, note, age: { type: 'number' } }, required: ['name'] } },
      properties: { guests: { anyOf: [{ type: 'array', items: { $ref: '#/$defs/guest' } }] } },
    };
    expect(check(schema, { guests: [{ name: 'Null', note: 'None', age: null }] })).toEqual({
      valid: true,
      arguments: { guests: [{ name: 'Null' }] },
    });
  });

  it.each([
    ['in an enum', { properties: { a: { anyOf: [{ enum: ['none', 'all'] }] } } }, { a: 'none' }],
    ['in a pattern', { properties: { a: { pattern: '^(none|\\d+)$' } } }, { a: 'none' }],
    ['quoted in the description', { properties: { a: { description: 'Or "none".' } } }, { a: 'none' }],
    [
      'required by another',
      { properties: { a: text }, dependentRequired: { b: ['a'] } },
      { a: 'null', b: 1 },
    ],
    ['free-form data', { properties: { a: { type: 'object' } } }, { a: { b: 'null', c: ['null'] } }],
    ['part of a longer text', { properties: { a: text } }, { a: 'none of these' }],
  ])('stays when it is %s', (_, schema, args) => {
    expect(check(schema, args)).toEqual({ valid: true, arguments: args });
  });
});

describe('arguments past a bound', () => {
  const refused = (problem: RegExp) => ({ valid: false, problem: expect.stringMatching(problem) });

  it('are refused when they nest too deep', () => {
    const json = `{"a":${'['.repeat(30_000)}${']'.repeat(30_000)}}`;
    expect(argumentChecker({ type: 'object' })(json)).toEqual(refused(/nest over 32 levels/));
  });

  it('are refused when they are too long', () => {
    expect(check({}, { a: 'x'.repeat(131_072) })).toEqual(refused(/over 131072 characters/));
  });

  it('are not quoted at length', () => {
    expect(check({ additionalProperties: false }, { ['x'.repeat(9000)]: 1 })).toEqual(refused(/^.{1,350}$/));
  });

  it('are refused when a pattern would backtrack without end', () => {
    const schema = { properties: { a: { type: 'string', pattern: '^(a+)+$' } } };
    expect(check(schema, { a: `${'a'.repeat(80)}!` })).toEqual(refused(/took too long/));
    expect(check(schema, { a: 'aaa' })).toMatchObject({ valid: true });
  });

  it('are refused by a schema that only refers to itself', () => {
    expect(check({ allOf: [{ $ref: '#' }] }, {})).toEqual(refused(/against the skill's schema/));
  });
});
