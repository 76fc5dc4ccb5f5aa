import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { isLanguageTag } from '../../../config/locale';
import { readTextFile } from '../../../config/text-file';
import { objectOf } from '../../llm/json';
import { causeOf } from '../../runtime/log';
import { isRecord } from '../../runtime/shape';
import { argumentChecker } from '../../skills/arguments';
import { matchesAny } from '../../skills/patterns';
import { ASK_SKILL_ID, type SkillDefinition, type SkillResult } from '../../skills/skill';
import { Phrase } from './phrase';
import type { ExpectedCall, ScenarioFile, ScenarioTurn } from './scenario';
import { FileProblem, YamlValue } from './yaml-value';

export const SHIPPED_SCENARIOS = join(__dirname, 'scenarios.yaml');

const MAX_FILE_BYTES = 1_048_576;
const SKILL_ID = /^[\w.:/-]{1,200}$/;
const RESULTS = { returns: 'success', fails: 'failed', unknown: 'unknown' } as const;
const RESULT_KEYS = Object.keys(RESULTS) as (keyof typeof RESULTS)[];
const DONE: SkillResult = { status: 'success', summary: 'Done.' };

/** @throws FileProblem */
export function readScenarios(path: string, builtIn: readonly SkillDefinition[]): ScenarioFile {
  const fields = YamlValue.parse(textOf(path)).fields(['scenarios'], ['skills', 'without', 'language']);
  const language = fields.language?.text();
  if (language && !isLanguageTag(language))
    fields.language?.fail('"language" must be a tag, such as en or pt-BR');

  const optional = builtIn.map(({ id }) => id).filter((id) => id !== ASK_SKILL_ID);
  const without = (fields.without?.items() ?? []).flatMap((item) => {
    const ids = optional.filter((id) => matchesAny([item.text()], id));
    return ids.length > 0 ? ids : item.fail(`"${item.text()}" matches none of ${optional.join(', ')}`);
  });
  const kept = builtIn.filter(({ id }) => !without.includes(id));
  const skills = (fields.skills?.entries() ?? []).map(([id, value]) => {
    // A file's own memory skills take the place of the built-in ones.
    if (!id.startsWith('memory.') && kept.some((skill) => skill.id === id))
      value.fail(`${id} is built in, and needs no declaring`);
    return readSkill(id, value);
  });

  const offered = [...kept, ...skills];
  const scenarios = fields.scenarios.entries().map(([name, turns]) => ({
    name,
    turns: turns.someItems().map((turn) => readTurn(turn, offered)),
  }));
  if (scenarios.length === 0) fields.scenarios.fail('"scenarios" is empty');
  return { language, skills, without, scenarios };
}

function textOf(path: string): string {
  if (existsSync(path) && !statSync(path).isFile())
    throw new FileProblem(`it must be a file of at most ${MAX_FILE_BYTES} bytes`);
  const file = readTextFile(path, MAX_FILE_BYTES);
  if (file.kind === 'unreadable') throw new FileProblem(`it ${file.problem}`);
  if (file.kind === 'wrong_encoding') throw new FileProblem('save the file as UTF-8', file.line);
  return file.text;
}

function readSkill(id: string, value: YamlValue): SkillDefinition {
  if (!SKILL_ID.test(id)) value.fail("a skill's id has only letters, digits and _ . : / -");
  const fields = value.fields(['description'], ['arguments', 'parameters', 'effect', 'policy']);
  if (fields.arguments) fields.parameters?.fail('give "arguments" or "parameters", not both');
  return {
    id,
    description: fields.description.text(),
    parameters: fields.parameters
      ? readSchema(fields.parameters)
      : schemaOf(fields.arguments?.entries() ?? []),
    effect: fields.effect?.oneOf(['read', 'write']) ?? 'read',
    defaultPolicy: fields.policy?.oneOf(['allow', 'confirm', 'review', 'deny']) ?? 'allow',
  };
}

/** The short form: every argument is a required string. */
function schemaOf(entries: [string, YamlValue][]): SkillDefinition['parameters'] {
  const properties = Object.fromEntries(
    entries.map(([name, description]) => [name, { type: 'string', description: description.text() }]),
  );
  return { type: 'object', properties, required: Object.keys(properties), additionalProperties: false };
}

function readSchema(value: YamlValue): SkillDefinition['parameters'] {
  const schema = value.data();
  if (!isRecord(schema) || schema.type !== 'object')
    value.fail('"parameters" must be a JSON Schema with "type: object"');
  try {
    argumentChecker(schema);
  } catch (error) {
    value.fail(`"parameters" is not a valid JSON Schema: ${causeOf(error)}`);
  }
  return { properties: {}, ...schema };
}

function readTurn(value: YamlValue, skills: readonly SkillDefinition[]): ScenarioTurn {
  const fields = value.fields(
    ['say'],
    ['calls', 'may_call', 'approve', 'reply_has', 'reply_lacks', 'may_be_silent'],
  );
  const callsOf = (list?: YamlValue): ExpectedCall[] =>
    (list?.items() ?? []).map((call) => readCall(call, skills));
  return {
    line: value.line,
    say: fields.say.someItems().map((message) => message.text().trim()),
    calls: callsOf(fields.calls),
    mayCall: callsOf(fields.may_call),
    approve: fields.approve?.boolean() ?? false,
    replyHas: readPhrases(fields.reply_has),
    replyLacks: readPhrases(fields.reply_lacks),
    mayBeSilent: fields.may_be_silent?.boolean() ?? false,
  };
}

/** A skill's id alone stands for a call with any arguments. */
function readCall(value: YamlValue, skills: readonly SkillDefinition[]): ExpectedCall {
  const fields = value.isMapping ? value.fields(['skill'], ['with', ...RESULT_KEYS]) : undefined;
  const named = fields?.skill ?? value;
  const skillId = named.text();
  const skill =
    skills.find(({ id }) => id === skillId) ??
    named.fail(
      `there is no skill "${skillId}". Declare it under "skills", or use ${skills.map(({ id }) => id).join(', ')}`,
    );

  const names = Object.keys(objectOf(skill.parameters.properties));
  const expected = (fields?.with?.entries() ?? []).map(([name, phrases]) => {
    if (!names.includes(name))
      phrases.fail(`${skillId} has no argument "${name}". It has ${names.join(', ') || 'none'}`);
    return [name, phrases.isNull ? null : readPhrases(phrases)] as const;
  });

  const results = RESULT_KEYS.flatMap((key) =>
    fields?.[key] ? { status: RESULTS[key], summary: fields[key].text().trim() } : [],
  );
  if (results.length > 1) value.fail(`a call has only one of ${RESULT_KEYS.join(', ')}`);
  return { skillId, with: new Map(expected), result: results[0] ?? DONE };
}

function readPhrases(list: YamlValue | undefined): Phrase[] {
  return (list?.someItems() ?? []).map((item) => {
    const text = item.text();
    try {
      return new Phrase(text);
    } catch (error) {
      return item.fail(causeOf(error));
    }
  });
}
