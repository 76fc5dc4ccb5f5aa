import { GUEST } from '../../reflex/inputs';
import type { InboundEvent } from '../inbound-event';
import { speakerHash } from './audience';
import type { ConversationState } from './conversation-state';

const MAX_LANGUAGES_KEPT = 256;

/** In a group, a speaker's own language, or else the conversation's first. Elsewhere, the latest. */
export function languageOf(
  { group, language, languages }: ConversationState,
  speaker: string | undefined,
): string | undefined {
  if (!group || !languages || speaker === undefined) return language;
  const hash = speakerHash(speaker);
  return languages.find((kept) => kept.speaker === hash)?.language ?? language;
}

/** Call it once `state.group` is up to date. */
export function rememberLanguage(state: ConversationState, { type, language, speaker }: InboundEvent): void {
  if (language === undefined) return;
  if (!state.group || state.language === undefined) state.language = language;
  if (!state.group || (speaker === undefined && type !== 'message')) return;
  const hash = speakerHash(speaker ?? GUEST);
  const others = (state.languages ?? []).filter((kept) => kept.speaker !== hash);
  state.languages = [...others, { speaker: hash, language }].slice(-MAX_LANGUAGES_KEPT);
}
