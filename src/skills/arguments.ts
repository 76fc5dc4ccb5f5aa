import Ajv, { type ErrorObject, type Options, type ValidateFunction } from 'ajv';
import Ajv2020 from 'ajv/dist/2020';
import addFormats from 'ajv-formats';
import { objectOf } from '../llm/json';
import { MAX_NESTING_LEVELS, nestsTooDeep } from '../runtime/nesting';
import { isRecord } from '../runtime/shape';
import { shorten } from '../runtime/shorten';
import { parseJson } from '../runtime/stored-json';
import { withoutNullWords } from './null-words';
import type { SkillArguments, SkillDefinition } from './skill';
import { withinTime } from './time-limit';

const MAX_ARGUMENTS_CHARS = 131_072;
const MAX_ERRORS_SHOWN = 5;
const MAX_ERROR_CHARS = 300;
const MAX_CHECK_MS = 250;
/** For the check after one that ran out of time, so that a reply full of such calls cannot add up to a stall. */
const MAX_RECHECK_MS = 20;

/** The keywords that can take more than linear time. A time limit costs a thread, so other schemas go without. */
const CAN_BE_SLOW = /"(?:pattern|patternProperties|format|uniqueItems|\$ref|\$dynamicRef|\$recursiveRef)":/;

export type CheckedArguments =
  | { readonly valid: true; readonly arguments: SkillArguments }
  | { readonly valid: false; readonly problem: string };

export type ArgumentChecker = (json: string) => CheckedArguments;

/** Patterns written for other regex engines have escapes, such as `\_`, that are errors in Unicode mode. */
function regExp(pattern: string, flags: string): RegExp {
  try {
    return new RegExp(pattern, flags);
  } catch {
    return new RegExp(pattern);
  }
}

// Tool schemas come from other people's servers, with keywords and formats of their own.
const OPTIONS: Options = {
  strict: false,
  allErrors: true,
  logger: false,
  meta: false,
  validateSchema: false,
  code: { regExp: Object.assign(regExp, { code: 'regExp' }) },
};

export function isOldDraft(schema: SkillDefinition['parameters']): boolean {
  return String(schema.$schema).includes('/draft-0');
}

/** An Ajv instance for the schema's draft, with the standard formats. */
export function ajvFor(schema: SkillDefinition['parameters'], options: Options): Ajv {
  return addFormats(isOldDraft(schema) ? new Ajv(options) : new Ajv2020(options));
}

/** @throws if the schema cannot be compiled. */
export function argumentChecker(schema: SkillDefinition['parameters']): ArgumentChecker {
  const ajv = ajvFor(schema, OPTIONS);
  // With `$async`, the result would be a promise: always truthy, and rejected with nobody listening.
  const validate = ajv.compile({ ...schema, $async: false });
  const canBeSlow = CAN_BE_SLOW.test(JSON.stringify(schema));
  let limitMs = MAX_CHECK_MS;
  return (json) => {
    if (json.length > MAX_ARGUMENTS_CHARS)
      return invalid(`the arguments are over ${MAX_ARGUMENTS_CHARS} characters long`);
    const given = parseJson(json);
    if (!isRecord(given)) return invalid('the arguments are not a JSON object');
    if (nestsTooDeep(given)) return invalid(`the arguments nest over ${MAX_NESTING_LEVELS} levels deep`);
    const check = (): CheckedArguments => checkLeniently(given, objectOf(schema), validate);
    try {
      const checked = canBeSlow ? withinTime(limitMs, check) : check();
      limitMs = checked ? MAX_CHECK_MS : MAX_RECHECK_MS;
      return checked ?? invalid("the arguments took too long to check against the skill's schema");
    } catch {
      // Such as the stack overflow from a schema that is nothing but a reference to itself.
      return invalid("the arguments could not be checked against the skill's schema");
    }
  };
}

function checkLeniently(
  given: SkillArguments,
  schema: SkillArguments,
  validate: ValidateFunction,
): CheckedArguments {
  const passes = (candidate: SkillArguments): boolean => validate(candidate);
  const meant = withoutNullWords(given, schema);
  if (passes(meant)) return { valid: true, arguments: meant };
  // Models fill in optional arguments with null or "". Where the schema forbids that, they meant "none".
  const filled = objectOf(withoutBlanks(meant, '', new Set((validate.errors ?? []).map(placeAtFault))));
  if (passes(filled)) return { valid: true, arguments: filled };
  const errors = (validate.errors ?? []).slice(0, MAX_ERRORS_SHOWN);
  // An argument can be required in ways that `required` does not show.
  if (passes(given)) return { valid: true, arguments: given };
  return invalid(errors.map((error) => shorten(explain(error), MAX_ERROR_CHARS)).join('; '));
}

function invalid(problem: string): CheckedArguments {
  return { valid: false, problem };
}

function withoutBlanks(value: unknown, place: string, faulted: ReadonlySet<string>): unknown {
  if (Array.isArray(value)) return value.map((item, at) => withoutBlanks(item, `${place}/${at}`, faulted));
  if (!isRecord(value)) return value;
  const entries = Object.entries(value).flatMap(([name, field]) => {
    const inner = `${place}/${name}`;
    const blank = field === null || field === '';
    return blank && faulted.has(inner) ? [] : [[name, withoutBlanks(field, inner, faulted)]];
  });
  return Object.fromEntries(entries);
}

function placeAtFault({ instancePath, keyword, params }: ErrorObject): string {
  return keyword === 'additionalProperties'
    ? `${instancePath}/${String(params.additionalProperty)}`
    : instancePath;
}

function explain({ instancePath, keyword, params, message = 'is not valid' }: ErrorObject): string {
  if (keyword === 'additionalProperties')
    return `${JSON.stringify(params.additionalProperty)} is not an argument`;
  return `${instancePath.slice(1) || 'the arguments'} ${message}`;
}
