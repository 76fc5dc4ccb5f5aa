import Ajv from 'ajv';
import Ajv2020 from 'ajv/dist/2020';
import { withoutAuthority } from '../authority/without-authority';
import { type Log, causeOf } from '../runtime/log';
import { FLAG, type Shape, TEXT, among, isRecord, listOf, optional } from '../runtime/shape';
import { ajvFor, isOldDraft } from '../skills/arguments';
import type { Skill } from '../skills/skill';
import { FUNCTION, type Requirements, demand } from './requirements';

const ID: Shape = (id) => typeof id === 'string' && /^[\w.-]{1,128}$/.test(id);

const SKILL: Requirements = {
  id: [ID, 'up to 128 letters, digits, dots, _ or -'],
  description: [(text) => TEXT(text) && text !== '', 'a sentence for the planner'],
  effect: [among('read', 'write'), 'read or write'],
  defaultPolicy: [among('allow', 'confirm', 'review', 'deny'), 'allow, confirm, review or deny'],
  parameters: [(schema) => isRecord(schema) && schema.type === 'object', "a JSON Schema of type 'object'"],
  includesInResponseAgent: [optional(FLAG), 'true or false'],
  detailsForModels: [optional(listOf(TEXT)), 'a list of keys'],
  needsLastingConversation: [optional(FLAG), 'true or false'],
  run: [FUNCTION, 'a function'],
  describe: [optional(FUNCTION), 'a function'],
  predict: [optional(FUNCTION), 'a function'],
};

/**
 * The application's skill, made safe to register: it gets copies of its arguments, and none of its code runs with
 * authority. @throws saying what is wrong with it.
 */
export function guardedSkill(skill: Skill<object>, log: Log): Skill {
  demand(skill, SKILL);
  const { id } = skill;
  const report = (method: string, error: unknown): void =>
    log.warn({ skill: id, method, err: error }, 'A skill threw');

  /** For `describe` and `predict`, which the turn can do without. */
  const attempt = (method: string, work: () => unknown): unknown => {
    try {
      const result = withoutAuthority(work);
      if (!(result instanceof Promise)) return result;
      result.catch(() => undefined);
      throw new Error(`${method} must not be async`);
    } catch (error) {
      report(method, error);
      return undefined;
    }
  };

  const parameters = checkedSchema(skill.parameters);
  const cause = ignoredPartOf(parameters);
  if (cause) log.warn({ skill: id, cause }, "Part of a skill's schema checks nothing");

  return {
    id,
    description: skill.description,
    effect: skill.effect,
    defaultPolicy: skill.defaultPolicy,
    includesInResponseAgent: skill.includesInResponseAgent,
    needsLastingConversation: skill.needsLastingConversation,
    detailsForModels: skill.detailsForModels,
    parameters,
    describe(args, language) {
      const words = attempt('describe', () => skill.describe?.(structuredClone(args), language));
      return typeof words === 'string' ? words : '';
    },
    ...(skill.predict && {
      predict(text) {
        const args = attempt('predict', () => skill.predict?.(text));
        return isRecord(args) ? args : undefined;
      },
    }),
    async run(args, context) {
      try {
        return await skill.run(structuredClone(args), context);
      } catch (error) {
        if (!context.signal.aborted) report('run', error);
        throw error;
      }
    },
  };
}

/** An invalid schema stops the start. Unlike an MCP server's, it is the application's own to fix. */
function checkedSchema(given: Skill['parameters']): Skill['parameters'] {
  let schema: Skill['parameters'];
  try {
    schema = JSON.parse(JSON.stringify(structuredClone(given))) as typeof given;
  } catch (error) {
    throw new Error(`parameters must be plain JSON: ${causeOf(error).slice(0, 100)}`, { cause: error });
  }
  const { $schema, ...rest } = schema;
  const ajv = isOldDraft(schema) ? (drafts.old ??= new Ajv()) : (drafts.new ??= new Ajv2020());
  if (ajv.validateSchema(rest) === true) return schema;
  throw new Error(ajv.errorsText(ajv.errors?.slice(0, 1), { dataVar: 'parameters' }));
}

/** JSON Schema allows unknown keywords and formats, so a misspelt `maximum` is valid and limits nothing. */
function ignoredPartOf(schema: Skill['parameters']): string | undefined {
  const options = { strictTypes: false, strictTuples: false, meta: false, validateSchema: false };
  try {
    ajvFor(schema, options).compile(schema);
  } catch (error) {
    if (/unknown (keyword|format)/.test(causeOf(error))) return causeOf(error);
  }
  return undefined;
}

/** Each takes tens of milliseconds to compile its meta-schema. */
const drafts: { old?: Ajv; new?: Ajv2020 } = {};
