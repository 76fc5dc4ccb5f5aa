/** Where a conversation's bubbles go. Each topic of a forum is a conversation of its own. */
export interface Address {
  readonly chat: number;
  readonly topic?: number;
}

export function conversationIdOf({ chat, topic }: Address): string {
  return topic === undefined ? `telegram:${chat}` : `telegram:${chat}:${topic}`;
}

export function addressOf(conversationId: string): Address | undefined {
  const [, chat, topic] = /^telegram:(-?[1-9]\d{0,15})(?::([1-9]\d{0,15}))?$/.exec(conversationId) ?? [];
  return chat ? { chat: Number(chat), topic: topic ? Number(topic) : undefined } : undefined;
}

export const isGroup = (chat: number): boolean => chat < 0;
