import Ajv, { type ErrorObject, type Options } from 'ajv';
import Ajv2020 from 'ajv/dist/2020';
import addFormats from 'ajv-formats';
import type { SkillArguments, SkillDefinition } from './skill';

const MAX_ERRORS_SHOWN = 5;

export type CheckedArguments =
  | { readonly valid: true; readonly arguments: SkillArguments }
  | { readonly valid: false; readonly problem: string };

export type ArgumentChecker = (json: string) => CheckedArguments;

/** Patterns written for other languages escape characters that Unicode mode will not have escaped. */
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

/** @throws if the schema cannot be compiled. */
export function argumentChecker(schema: SkillDefinition['parameters']): ArgumentChecker {
  const isOldDraft = String(schema.$schema).includes('/draft-0');
  const ajv = addFormats(isOldDraft ? new Ajv(OPTIONS) : new Ajv2020(OPTIONS));
  // With `$async`, the verdict would be a promise: always truthy, and rejected with nobody listening.
  const validate = ajv.compile({ ...schema, $async: false });
  const passes = (candidate: SkillArguments): boolean => validate(candidate);
  return (json) => {
    const given = parseObject(json);
    if (!given) return { valid: false, problem: 'the arguments are not a JSON object' };
    if (passes(given)) return { valid: true, arguments: given };
    // Models fill in optional arguments with null or "". Where the schema forbids that, they meant "none".
    const faulted = new Set((validate.errors ?? []).map(argumentAtFault));
    const filled = Object.fromEntries(
      Object.entries(given).filter(([name, value]) => !faulted.has(name) || (value !== null && value !== '')),
    );
    if (passes(filled)) return { valid: true, arguments: filled };
    return {
      valid: false,
      problem: (validate.errors ?? []).slice(0, MAX_ERRORS_SHOWN).map(explain).join('; '),
    };
  };
}

function parseObject(json: string): SkillArguments | undefined {
  try {
    const value: unknown = JSON.parse(json);
    return typeof value === 'object' && value && !Array.isArray(value)
      ? (value as SkillArguments)
      : undefined;
  } catch {
    return undefined;
  }
}

function argumentAtFault({ instancePath, params }: ErrorObject): unknown {
  return instancePath.slice(1) || params.additionalProperty;
}

function explain({ instancePath, keyword, params, message = 'is not valid' }: ErrorObject): string {
  if (keyword === 'additionalProperties')
    return `${JSON.stringify(params.additionalProperty)} is not an argument`;
  return `${instancePath.slice(1) || 'the arguments'} ${message}`;
}
