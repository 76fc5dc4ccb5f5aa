import type { BrowserToken } from '../../store/token-store';
import { Problem } from '../problem';

/** These change the conversation for everyone in it. */
const NEED_A_KEY = ['profile', 'group'];

/** A request's body, as the token's speaker. @throws Problem with status 403. */
export function asSpeakerOf<Body extends { speaker?: string }>(
  token: BrowserToken | undefined,
  body: Body,
): Body {
  if (!token) return body;
  const { speaker = token.speaker } = body;
  if (speaker !== token.speaker)
    throw new Problem(403, 'This token is for another speaker. Leave `speaker` out.');
  const field = NEED_A_KEY.find((name) => Reflect.get(body, name) !== undefined);
  if (field) throw new Problem(403, `A browser token cannot set \`${field}\`.`);
  return { ...body, speaker };
}
