import { isRecord } from '../runtime/shape';
import { type JsonObject, listOf, objectOf, textOf } from '../llm/json';

const NULL_WORD = /^\s*(?:null|undefined|none|nil|n\/a|<(?:null|nil|none)>)\s*$/i;

/**
 * Leaves out the optional arguments that a model filled in with a word for "no value", at any depth. Fields that
 * the schema does not declare are data, and stay. The arguments' depth must be known to be in bounds.
 */
export function withoutNullWords(args: JsonObject, root: JsonObject): JsonObject {
  const clean = (value: unknown, given: readonly unknown[]): unknown => {
    if (typeof value !== 'object' || value === null) return value;
    const schemas = branchesOf(given, root);
    if (schemas.length === 0) return value;
    if (!isRecord(value)) {
      return listOf(value).map((item, index) =>
        clean(
          item,
          schemas.map(({ items, prefixItems = items }) => listOf(prefixItems)[index] ?? items),
        ),
      );
    }
    const required = new Set(schemas.flatMap((schema) => listOf(schema.required)));
    const entries = Object.entries(value).flatMap(([name, field]) => {
      const declared = schemas.map(({ properties }) => objectOf(properties)[name]).filter(isRecord);
      if (typeof field === 'string' && NULL_WORD.test(field) && declared.length > 0 && !required.has(name)) {
        return branchesOf(declared, root).some((schema) => allowsWord(schema, field)) ? [[name, field]] : [];
      }
      const others = schemas.map(({ additionalProperties }) => additionalProperties);
      return [[name, clean(field, declared.length > 0 ? declared : others)]];
    });
    return Object.fromEntries(entries);
  };
  return objectOf(clean(args, [root]));
}

/** These schemas, and all that they refer to or combine. */
function branchesOf(given: readonly unknown[], root: JsonObject): JsonObject[] {
  const found = new Set(given.filter(isRecord));
  for (const { $ref, allOf, anyOf, oneOf } of found) {
    const branches = [resolve(textOf($ref), root), ...[allOf, anyOf, oneOf].flatMap(listOf)];
    for (const branch of branches.filter(isRecord)) found.add(branch);
  }
  return [...found];
}

function resolve(ref: string, root: JsonObject): unknown {
  const [start, ...path] = ref.split('/');
  return start === '#' ? path.reduce<unknown>((parent, key) => objectOf(parent)[key], root) : undefined;
}

/** Whether the word is a real value here. A description must quote it: a bare "defaults to None" means no value. */
function allowsWord(schema: JsonObject, word: string): boolean {
  const values = [schema.const, schema.default, ...listOf(schema.enum), ...listOf(schema.examples)];
  return (
    values.includes(word) ||
    textOf(schema.pattern).includes(word) ||
    [`"${word}"`, `'${word}'`].some((quoted) => textOf(schema.description).includes(quoted))
  );
}
