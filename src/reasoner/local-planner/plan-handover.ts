import { HAND_OVER_SKILL_ID } from '../../skills/skill';
import { type LocalCall, call } from './local-call';
import { anyOf, pattern } from './phrasing';

const STAFF = `(?:an? |the |your )?(?:real |live |actual )?${anyOf(
  'human(?: being| agent)?, person, (?:member of )?staff, manager, operator, representative, customer (?:service|support)',
)}`;
const ASKS_FOR_STAFF = pattern`^(?:(?:(?:can|could|may) i |let me )?(?:talk|speak|chat) (?:to|with)|
  (?:connect|transfer|pass|put) me (?:through )?(?:to|with)|get me|i (?:want|need)) ${STAFF}(?: now)?$`;

export function planHandover(text: string): LocalCall[] | undefined {
  return ASKS_FOR_STAFF.test(text) ? [call(HAND_OVER_SKILL_ID)] : undefined;
}
