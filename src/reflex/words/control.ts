import type { ListName } from '../../../config/pack';
import type { Reading } from '../reading';

export type ControlRole = ListName<'control'>;

/** What a whole utterance means, from the phrases that make it up. When in doubt it is a message. */
export function controlOf(
  roles: readonly ControlRole[],
  question: boolean,
): Pick<Reading, 'control' | 'agrees'> {
  if (roles.includes('cancel')) {
    return { control: roles.includes('resume') ? 'message' : 'cancel', agrees: false };
  }
  // "Wait… okay, go on" ends as a resume.
  const last = roles.findLast((role) => role === 'pause' || role === 'resume');
  if (last) return { control: last, agrees: false };

  // "Huh." is a backchannel, and "huh?" wants an answer.
  const murmurs = roles.includes('backchannel') || (roles.includes('unless_asked') && !question);
  const agrees = roles.includes('agreement');
  // A lead with no command after it, as in "no, okay" or "yes please", is saying something else.
  const listening = (agrees || murmurs) && !roles.includes('lead');
  return listening ? { control: 'backchannel', agrees } : { control: 'message', agrees: false };
}
