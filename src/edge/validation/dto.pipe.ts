import { type ArgumentMetadata, Injectable, type PipeTransform, type Type } from '@nestjs/common';
import { getMetadataStorage, isObject, validateSync } from 'class-validator';
import { type FieldError, invalid } from '../problem';
import { FORBIDS_UNKNOWN_FIELDS, type Rule } from './fields';
import { MAX_NAME_CHARS } from './limits';

const MAX_ERRORS_LISTED = 10;

/**
 * Validates each `@Body()`, `@Query()` and `@Param()` against its DTO class. Nest's `ValidationPipe` would first copy the whole
 * body, and would drop a key such as `__proto__` where we report it.
 */
@Injectable()
export class DtoPipe implements PipeTransform {
  transform(value: unknown, { type, metatype, data: oneField }: ArgumentMetadata): unknown {
    const whole = type !== 'custom' && oneField === undefined;
    // An interface, such as that of a broker's payload, is reflected as `Object`.
    return whole && metatype && metatype !== Object ? validateDto(metatype as Type<object>, value) : value;
  }
}

/**
 * Only the declared fields are taken, as they are: never walked or coerced. Null counts as left out.
 * @param path goes before each field's name in an error.
 * @throws Problem naming the bad fields in the order given, and then the missing ones.
 */
export function validateDto<T extends object>(dto: Type<T>, given: unknown, path: string = ''): T {
  if (!isObject(given)) throw invalid({ field: 'body', detail: 'The body must be a JSON object' });
  const { fields, forbidsUnknown } = shapeOf(dto);
  const values = given as Record<string, unknown>;
  const names = Object.keys(values);
  const instance = new dto() as Record<string, unknown>;
  const taken = names.filter((name) => fields.has(name) && values[name] !== null);
  for (const name of taken) instance[name] = values[name];

  const failed = new Map(
    validateSync(instance, { groups: taken, always: true }).map(({ property, constraints = {} }) => [
      property,
      Object.values(constraints)[0],
    ]),
  );
  const wrong = names.filter((name) =>
    fields.has(name) ? failed.has(name) && values[name] !== null : forbidsUnknown,
  );
  if (failed.size > 0 || wrong.length > 0) {
    const missing = [...failed.keys()].filter((name) => instance[name] === undefined);
    const errors = [...wrong, ...missing].slice(0, MAX_ERRORS_LISTED).map((name): FieldError => {
      const field = path + name.slice(0, MAX_NAME_CHARS);
      const message = failed.get(name);
      if (!message) return { field, detail: `${JSON.stringify(field)} is not a known field` };
      const detail = missing.includes(name) ? message.replace(' must', ' is required, and must') : message;
      return { field, detail: path + detail };
    });
    throw invalid(...errors);
  }

  for (const name of taken) {
    const itemDto = fields.get(name)?.itemDto;
    const items = values[name] as unknown[];
    if (itemDto) instance[name] = items.map((item, n) => validateDto(itemDto, item, `${path}${name}[${n}].`));
  }
  return instance as T;
}

interface Shape {
  readonly fields: ReadonlyMap<string, Rule | undefined>;
  readonly forbidsUnknown: boolean;
}

const shapes = new WeakMap<Type, Shape>();

function shapeOf(dto: Type): Shape {
  let shape = shapes.get(dto);
  if (!shape) {
    const declared = getMetadataStorage().getTargetValidationMetadatas(dto, '', false, false);
    const fields = new Map(
      declared.map(({ propertyName, context }) => [propertyName, context as Rule | undefined]),
    );
    shapes.set(dto, (shape = { fields, forbidsUnknown: Reflect.hasMetadata(FORBIDS_UNKNOWN_FIELDS, dto) }));
  }
  return shape;
}
