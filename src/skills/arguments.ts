import Ajv, { type ErrorObject, type Options } from 'ajv';
import Ajv2020 from 'ajv/dist/2020';
import addFormats from 'ajv-formats';
import type { SkillArguments, SkillDefinition } from './skill';

const MAX_ERRORS_SHOWN = 5;

export type CheckedArguments =
  | { readonly valid: true; readonly arguments: SkillArguments }
  | { readonly valid: false; readonly problem: string };

export type ArgumentChecker = (json: string) => CheckedArguments;

// Tool schemas come from other people's servers, with keywords and formats of their own.
const OPTIONS: Options = { strict: false, allErrors: true, logger: false, validateSchema: false };

/** @throws if the schema cannot be compiled. */
export function argumentChecker(schema: SkillDefinition['parameters']): ArgumentChecker {
  const isOldDraft = String(schema.$schema).includes('/draft-0');
  const validate = addFormats(isOldDraft ? new Ajv(OPTIONS) : new Ajv2020(OPTIONS)).compile(schema);
  return (json) => {
    const given = parseObject(json);
    if (!given) return { valid: false, problem: 'the arguments are not a JSON object' };
    // Models fill in optional arguments with null or "". Where the schema forbids that, they meant "none".
    const filled = Object.fromEntries(
      Object.entries(given).filter(([, value]) => value !== null && value !== ''),
    );
    const accepted = [given, filled].find((candidate) => validate(candidate));
    if (accepted) return { valid: true, arguments: accepted };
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

function explain({ instancePath, keyword, params, message = 'is not valid' }: ErrorObject): string {
  if (keyword === 'additionalProperties')
    return `${JSON.stringify(params.additionalProperty)} is not an argument`;
  return `${instancePath.slice(1) || 'the arguments'} ${message}`;
}
