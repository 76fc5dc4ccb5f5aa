import { EventDto, toInboundEvent } from '../event.dto';
import type { FieldError, Problem } from '../problem';
import { validateDto } from './dto.pipe';
import { BOOLEAN, Field, NAME, OptionalField } from './fields';

class OpenDto {
  @Field(NAME) name!: string;
  @OptionalField(BOOLEAN) loud: boolean = true;
}

const read = (body: unknown) => toInboundEvent(validateDto(EventDto, body), 10, new Set());

function errorsOf(action: () => unknown) {
  try {
    action();
    return [];
  } catch (error) {
    return ((error as Problem).members as { errors: FieldError[] }).errors.map(({ detail }) => detail);
  }
}

it('takes the declared fields, and counts null as left out', () => {
  const dto = validateDto(OpenDto, JSON.parse('{"name":"a","loud":null,"other":1,"__proto__":{"x":1}}'));
  expect(dto).toStrictEqual(Object.assign(new OpenDto(), { name: 'a', loud: true }));
});

it('lists bad fields in the order given, then missing ones', () => {
  expect(errorsOf(() => validateDto(OpenDto, { name: null, loud: 'true' }))).toEqual([
    'loud must be true or false',
    'name is required, and must be a string of 1 to 200 characters',
  ]);
  expect(errorsOf(() => read(JSON.parse('{"constructor":null,"text":[],"__proto__":{}}')))).toEqual([
    '"constructor" is not a known field',
    'text must be a string',
    '"__proto__" is not a known field',
  ]);
});

it('lists ten errors at most', () => {
  const body = Object.fromEntries(Array.from({ length: 50 }, (_, n) => [`f${n}`, n]));
  expect(errorsOf(() => read(body))).toHaveLength(10);
});

it.each([[undefined], [null], ['text'], [[{ text: 'hi' }]]])('refuses %j as a body', (body) => {
  expect(errorsOf(() => read(body))).toEqual(['The body must be a JSON object']);
});

it('does not look inside a value', () => {
  const get = jest.fn();
  const value = Object.defineProperty({}, 'inner', { get, enumerable: true });
  expect(errorsOf(() => read({ text: value, other: value }))).toHaveLength(2);
  expect(get).not.toHaveBeenCalled();
});

describe('a message with a quote or attachments', () => {
  const image = { kind: 'image', name: 'cat.jpg' };

  it.each([undefined, '', ' '])('may have the text %j', (text) => {
    expect(read({ text, reply_to: 'which?', attachments: [image, { kind: 'file', name: null }] })).toEqual({
      type: 'message',
      text: '',
      replyTo: 'which?',
      attachments: [image, { kind: 'file' }],
    });
  });

  it.each([
    [{ attachments: [] }, 'text is required for a message, and must not be blank'],
    [{ text: 'a', reply_to: 'x'.repeat(11) }, 'reply_to must be at most 10 characters (MAX_TEXT_CHARS)'],
    [{ attachments: Array(33).fill(image) }, 'attachments must be a list of at most 32 objects'],
    [{ attachments: [[image]] }, 'attachments must be a list of at most 32 objects'],
    [
      { attachments: [image, {}] },
      'attachments[1].kind is required, and must be one of image, audio, video, file',
    ],
    [
      { attachments: [{ ...image, name: 'x'.repeat(201) }] },
      'attachments[0].name must be a string of 1 to 200 characters',
    ],
    [{ attachments: [{ ...image, url: 'x' }] }, '"attachments[0].url" is not a known field'],
  ])('is refused with the cause (%#)', (body, detail) => {
    expect(errorsOf(() => read(body))).toEqual([detail]);
  });
});
