import { Injectable } from '@nestjs/common';
import type { ChannelTraits } from './outgoing';

interface Listed {
  readonly name: string;
  readonly traits: ChannelTraits;
  serves?(conversationId: string): boolean;
}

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

  traitsOf(conversationId: string): ChannelTraits | undefined {
    const channel = this.channels.get(ChannelDirectory.nameIn(conversationId));
    return channel?.serves?.(conversationId) === false ? undefined : channel?.traits;
  }
}
