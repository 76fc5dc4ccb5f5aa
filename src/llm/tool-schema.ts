import { isRecord } from '../runtime/shape';
import type { JsonObject } from './json';

// What a model is shown of a schema may be looser than the real one, which every call is still checked against.

const ONE_SCHEMA = new Set([
  'items',
  'additionalProperties',
  'contains',
  'propertyNames',
  'not',
  'if',
  'then',
  'else',
]);
const SCHEMA_LISTS = new Set(['anyOf', 'oneOf', 'allOf', 'prefixItems', 'items']);
const NAMED_SCHEMAS = new Set([
  'properties',
  'patternProperties',
  'dependentSchemas',
  '$defs',
  'definitions',
]);
const PLAIN_KEYWORDS = new Set(['type', 'description', 'properties', 'required', 'items', 'enum']);
const NEEDLESS_KEYWORDS = new Set([
  ...['$schema', 'title', 'examples', 'additionalProperties'],
  ...['minLength', 'maxLength', 'minItems', 'maxItems'],
]);
const MAX_BRIEF_CHARS = 120;

/** Without what one server or another is known to refuse. */
export function mendedSchema(schema: JsonObject): JsonObject {
  return rewrite(schema, (node) => {
    const { pattern, type, items } = node;
    const mended = only(node, (keyword) => keyword !== 'pattern' || /^\^.*\$$/s.test(String(pattern)));
    return [type].flat().includes('array') && items === undefined ? { ...mended, items: {} } : mended;
  });
}

/** With only the keywords that every server takes. */
export function plainSchema(schema: JsonObject): JsonObject {
  const plain = rewrite(schema, (node) => {
    const type = [node.type].flat().find((name) => typeof name === 'string' && name !== 'null');
    return { ...only(node, (keyword) => PLAIN_KEYWORDS.has(keyword)), type };
  });
  return mendedSchema(plain);
}

/** Without what costs tokens in every plan, and tells a model nothing that it would not assume. */
export function leanSchema(schema: JsonObject): JsonObject {
  return rewrite(schema, (node) =>
    only(node, (keyword) => keyword !== '$schema' && !isAssumed(keyword, node[keyword])),
  );
}

function isAssumed(keyword: string, value: unknown): boolean {
  if (keyword === 'required') return Array.isArray(value) && value.length === 0;
  return (keyword === 'additionalProperties' && value === false) || (keyword === 'minLength' && value === 1);
}

/** For a small context. */
export function briefSchema(schema: JsonObject): JsonObject {
  return rewrite(schema, (node) => ({
    ...only(node, (keyword) => !NEEDLESS_KEYWORDS.has(keyword) || isRecord(node[keyword])),
    ...(typeof node.description === 'string' && { description: firstSentence(node.description) }),
  }));
}

export function firstSentence(text: string): string {
  return text.slice(0, MAX_BRIEF_CHARS).replace(/(?<=\.)\s+\p{Lu}.*/su, '');
}

/** Changes a schema and each schema inside it. A property that is called `pattern` is not the keyword. */
function rewrite(schema: JsonObject, change: (node: JsonObject) => JsonObject): JsonObject {
  const inner = (value: unknown): unknown => (isRecord(value) ? rewrite(value, change) : value);
  const entries = Object.entries(change(schema)).map(([keyword, value]) => {
    if (Array.isArray(value)) return [keyword, SCHEMA_LISTS.has(keyword) ? value.map(inner) : value];
    if (NAMED_SCHEMAS.has(keyword) && isRecord(value))
      return [keyword, Object.fromEntries(Object.entries(value).map(([name, each]) => [name, inner(each)]))];
    return [keyword, ONE_SCHEMA.has(keyword) ? inner(value) : value];
  });
  return Object.fromEntries(entries) as JsonObject;
}

function only(node: JsonObject, keep: (keyword: string) => boolean): JsonObject {
  return Object.fromEntries(Object.entries(node).filter(([keyword]) => keep(keyword)));
}
