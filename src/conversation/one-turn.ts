import { randomUUID } from 'node:crypto';

export const ONE_TURN_PREFIX = 'one-turn:';
const ONE_TURN_ID = new RegExp(`^${ONE_TURN_PREFIX}[\\da-f-]{36}$`);

/** For a request that brings its own history. No second message will come, and the conversation is soon erased. */
export function newOneTurnId(): string {
  return ONE_TURN_PREFIX + randomUUID();
}

export function isOneTurn(conversationId: string): boolean {
  return ONE_TURN_ID.test(conversationId);
}
