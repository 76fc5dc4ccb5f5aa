import type { SkillRequest } from '../skills/skill';
import { adds, replaces } from './local-planner/follow-up';
import { fingerprint } from '../authority/fingerprint';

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
  const onlyAnAmount = changed.length === 1 && changed.every((name) => typeof now[name] === 'number');
  return onlyAnAmount && !request.some(adds);
}
