import { readJsonFile } from '../../config/json-file';
import { StartError } from '../../config/settings';
import { isRecord } from '../runtime/shape';
import { shorten } from '../runtime/shorten';
import type { Policy } from '../skills/skill';
import { type Condition, compileCondition } from './condition';

const MAX_RULES = 1000;
const MAX_FILE_BYTES = 2 ** 20;
const MAX_NAME_CHARS = 200;
const FIELDS = ['skill', 'when', 'policy', 'reason'];
const POLICIES: readonly Policy[] = ['confirm', 'review', 'deny', 'allow'];
const EXAMPLE = '{"skill": "shop.refund", "when": "args.amount > 50", "policy": "review"}';

export interface Rule {
  /** What the audit chain calls it: its `reason`, or else its condition, or else its pattern. */
  readonly name: string;
  readonly skill: string;
  /** With none, every call matches. */
  readonly when?: Condition;
  readonly policy: Policy;
}

/** Reads `POLICY_RULES`. @throws StartError naming each bad rule. */
export function readRules(file: string): Rule[] {
  const fault = (problem: string): StartError => new StartError([`POLICY_RULES (${file}) ${problem}`]);
  const read = readJsonFile(file, MAX_FILE_BYTES, 'unique');
  if ('problem' in read) throw fault(read.problem);
  if (!Array.isArray(read.json)) throw fault(`must hold a list of rules, such as [${EXAMPLE}]`);
  if (read.json.length > MAX_RULES) throw fault(`has more than ${MAX_RULES} rules`);
  const rules = read.json.map(ruleIn);
  const problems = rules.flatMap((rule, index) =>
    typeof rule === 'string' ? `POLICY_RULES (${file}), rule ${index + 1}: ${rule}` : [],
  );
  if (problems.length > 0) throw new StartError(problems);
  return rules.filter((rule) => typeof rule !== 'string');
}

/** @returns the rule, or what is wrong with it. */
function ruleIn(entry: unknown): Rule | string {
  if (!isRecord(entry)) return `it must be an object, such as ${EXAMPLE}`;
  const unknown = Object.keys(entry).find((field) => !FIELDS.includes(field));
  if (unknown !== undefined) return `${JSON.stringify(unknown)} is not one of ${FIELDS.join(', ')}`;
  const notText = FIELDS.find((field) => typeof (entry[field] ?? '') !== 'string');
  if (notText) return `${notText} must be text in quotes`;
  const [skill, source, given, reason] = FIELDS.map((field) => ((entry[field] ?? '') as string).trim());
  if (!skill || /[\s,]/.test(skill)) return 'skill must be one skill id, where * matches anything';
  const policy = POLICIES.find((each) => each === given?.toLowerCase());
  if (!policy) return 'policy must be confirm, review or deny';
  const when = source ? compileCondition(source) : undefined;
  if (typeof when === 'object') return `when (${JSON.stringify(source)}) is not valid CEL, ${when.problem}`;
  const name = [reason, source].find(Boolean) ?? skill;
  return { name: shorten(name, MAX_NAME_CHARS), skill, when, policy };
}
