import { Injectable } from '@nestjs/common';
import type { ChannelTraits } from './outgoing';

interface Listed {
  readonly name: string;
  readonly traits: ChannelTraits;
  serves?(conversationId: string): boolean;
}

/** Reserved even while their channels are off. */
const ALWAYS_RESERVED = ['edge', 'valawai'];
/** The OpenAI front takes a client key, so that key speaks for its people already. */
const NEVER_RESERVED = 'openai';

/** Which conversations are on a channel, by the part of their id before its first colon. */
@Injectable()
export class ChannelDirectory {
  private readonly channels = new Map<string, Listed>();

  static nameIn(conversationId: string): string {
    return conversationId.slice(0, Math.max(0, conversationId.indexOf(':')));
  }

  add(channel: Listed): void {
    const { name } = channel;
    if (!/^[\w-]+$/.test(name))
      throw new Error(`A channel's name must be letters, digits, _ or -, but one is ${JSON.stringify(name)}`);
    if (this.channels.has(name)) throw new Error(`Two channels are named ${name}`);
    this.channels.set(name, channel);
  }

  /** Whether the id belongs to a channel, so that a client key may not speak for its people. */
  isReserved(conversationId: string): boolean {
    const name = ChannelDirectory.nameIn(conversationId);
    return ALWAYS_RESERVED.includes(name) || (this.channels.has(name) && name !== NEVER_RESERVED);
  }

  traitsOf(conversationId: string): ChannelTraits | undefined {
    const channel = this.channels.get(ChannelDirectory.nameIn(conversationId));
    return channel?.serves?.(conversationId) === false ? undefined : channel?.traits;
  }
}
