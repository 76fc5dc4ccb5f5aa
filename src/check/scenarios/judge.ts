import type { SkillRequest } from '../../skills/skill';
import type { ExpectedCall, ScenarioTurn } from './scenario';

export interface ModelCall extends SkillRequest {
  /** Why its arguments were refused. */
  readonly problem?: string;
}

/**
 * Every way in which the model fell short of the turn's expectations. The server's own words and calls are not judged.
 * @param calls each different call that it asked for, whether or not Authority let it run.
 */
export function judge(turn: ScenarioTurn, calls: readonly ModelCall[], reply: string): string[] {
  return [...callFaults(turn, calls), ...replyFaults(turn, reply)];
}

export function fits(expected: ExpectedCall, { skillId, arguments: args }: SkillRequest): boolean {
  return (
    skillId === expected.skillId &&
    [...expected.with].every(([name, phrases]) => {
      const value = args[name] ?? '';
      return phrases ? value !== '' && phrases.every((phrase) => phrase.matches(value)) : value === '';
    })
  );
}

function callFaults(turn: ScenarioTurn, calls: readonly ModelCall[]): string[] {
  const valid = calls.filter(({ problem }) => !problem);
  const pairs = pairUp(turn.calls, valid);
  const missing = turn.calls.filter((expected) => ![...pairs.values()].includes(expected));
  const extra = valid.filter((call) => !pairs.has(call) && !turn.mayCall.some((one) => fits(one, call)));
  // Invalid arguments are no fault if the model later calls the same skill with valid ones.
  const broken = calls.filter(
    (call, at) =>
      call.problem && !calls.slice(at).some((later) => later.skillId === call.skillId && !later.problem),
  );
  return [
    ...missing.map((expected) => `It did not call ${describeExpected(expected)}.`),
    ...extra.map((call) => `It should not have called ${call.skillId} ${JSON.stringify(call.arguments)}.`),
    ...broken.map(({ skillId, problem = '' }) => `Its call of ${skillId} could not run: ${problem}.`),
  ];
}

/** A maximum bipartite matching: as many expectations as possible each get a call of their own. */
function pairUp(
  expectations: readonly ExpectedCall[],
  calls: readonly ModelCall[],
): Map<ModelCall, ExpectedCall> {
  const pairs = new Map<ModelCall, ExpectedCall>();
  const place = (expected: ExpectedCall, tried: Set<ModelCall>): boolean =>
    calls.some((call) => {
      if (tried.has(call) || !fits(expected, call)) return false;
      const holder = pairs.get(call);
      tried.add(call);
      if (holder && !place(holder, tried)) return false;
      pairs.set(call, expected);
      return true;
    });
  for (const expected of expectations) place(expected, new Set());
  return pairs;
}

function describeExpected({ skillId, with: args }: ExpectedCall): string {
  const parts = [...args].map(([name, phrases]) =>
    phrases ? `${name} ${phrases.join(' and ')}` : `no ${name}`,
  );
  return parts.length > 0 ? `${skillId} with ${parts.join(', ')}` : skillId;
}

function replyFaults({ replyHas, replyLacks, mayBeSilent }: ScenarioTurn, reply: string): string[] {
  if (!reply) return mayBeSilent ? [] : ['It gave no reply.'];
  const missing = replyHas.filter((phrase) => phrase.findIn(reply) === undefined);
  const unwanted = replyLacks.flatMap((phrase) => phrase.findIn(reply) ?? []);
  return [
    ...missing.map((phrase) => `The reply should have ${String(phrase)}.`),
    ...unwanted.map((words) => `The reply should not say ${JSON.stringify(words)}.`),
  ];
}
