import { fingerprint } from '../authority/fingerprint';
import type { SkillRequest } from '../skills/skill';
import { adds, replaces } from './local-planner/follow-up';

const NAMES_A_THING = /(?:^|_)(?:id|no|number|order)$|[a-z](?:Id|ID|No|Number)$/;

/**
 * Whether a call takes the place of one that is under review, which must then not be approved as well. It errs
 * towards yes: the person is told of a withdrawal, and can ask again.
 * @param round this call and those planned with it.
 * @param request the messages that the later call was planned for.
 */
export function corrects(
  later: SkillRequest,
  earlier: SkillRequest,
  round: readonly SkillRequest[],
  request: readonly string[],
): boolean {
  const stillWanted = round.some((call) => fingerprint(call) === fingerprint(earlier));
  if (later.skillId !== earlier.skillId || stillWanted) return false;
  if (request.some(replaces)) return true;
  const [before, now] = [earlier.arguments, later.arguments];
  const changed = Object.keys({ ...before, ...now }).filter(
    (name) => JSON.stringify(before[name]) !== JSON.stringify(now[name]),
  );
  const onlyAnAmount =
    changed.length === 1 &&
    changed.every((name) => typeof now[name] === 'number' && !NAMES_A_THING.test(name));
  return onlyAnAmount && !request.some(adds);
}
