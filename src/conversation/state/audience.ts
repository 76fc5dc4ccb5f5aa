import { sha256 } from '../../authority/fingerprint';
import type { HistoryEntry } from '../../reasoner/deliberation';
import type { Audience } from '../../skills/skill';
import type { ConversationState } from './conversation-state';

/** Past this, everyone in the conversation counts as a browser token's speaker. */
const MAX_TOKEN_SPEAKERS = 32;

/** Stored in place of a speaker's id, in fields that outlast tokens and retention. */
export const speakerHash = (speaker: string): string => sha256(JSON.stringify(speaker)).slice(0, 32);

/** For anyone who writes in the conversation, or is given a token to read it. */
export function noteSpeaker(
  state: ConversationState,
  history: { trimmed(): readonly HistoryEntry[] },
  speaker: string,
  name = speaker,
): void {
  if (state.soleSpeaker !== undefined) {
    if (state.soleSpeaker !== speakerHash(speaker)) state.soleSpeaker = null;
    return;
  }
  // A conversation that an earlier release stored has only its history to show who has written in it.
  const others = history
    .trimmed()
    .some((entry) => entry.kind === 'message' && entry.name !== name && entry.name !== speaker);
  state.soleSpeaker = others ? null : speakerHash(speaker);
}

export function audienceOf({ group, soleSpeaker }: ConversationState, speaker: string): Audience {
  if (group) return 'group';
  return soleSpeaker === speakerHash(speaker) ? 'alone' : 'several';
}

/** Call it before `firstToken` is set. */
export function noteToken(state: ConversationState, speaker: string): void {
  const known = state.firstToken ? state.tokenSpeakers : [];
  if (!known || known.includes(speakerHash(speaker))) return;
  state.tokenSpeakers = known.length < MAX_TOKEN_SPEAKERS ? [...known, speakerHash(speaker)] : undefined;
}

export function hasHadToken({ firstToken, tokenSpeakers }: ConversationState, speaker: string): boolean {
  return firstToken !== undefined && (tokenSpeakers?.includes(speakerHash(speaker)) ?? true);
}
