import { Injectable } from '@nestjs/common';
import { AMOUNT, isRecord, withFields } from '../runtime/shape';
import { parseStored } from '../runtime/stored-json';
import { Database, type Write } from './database';

/** A conversation's progress when its first browser token was made. See `EarlyBubbles`. */
export interface FirstToken {
  readonly bubblesSent: number;
  readonly openTurn: string | null;
  readonly asideTurns?: readonly string[];
}

export const FIRST_TOKEN = withFields({ bubblesSent: AMOUNT });

/** What a browser token stands for. The token itself is never stored. */
export interface BrowserToken {
  readonly hash: string;
  readonly conversationId: string;
  readonly speaker: string;
  /** An admin key made it, so it may speak in a channel's conversation. */
  readonly byAdmin: boolean;
  readonly expiresAt: number;
  readonly firstToken?: FirstToken;
}

/** Stores the token, and deletes the conversation's expired tokens. */
export function saveToken({ hash, conversationId, expiresAt, ...data }: BrowserToken, now: number): Write {
  return async (tx) => {
    await tx
      .deleteFrom('browser_tokens')
      .where('conversation_id', '=', conversationId)
      .where('expires_at', '<=', now)
      .execute();
    await tx
      .insertInto('browser_tokens')
      .values({ hash, conversation_id: conversationId, expires_at: expiresAt, data: JSON.stringify(data) })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  };
}

@Injectable()
export class TokenStore {
  constructor(private readonly db: Database) {}

  /** Undefined once it has expired, or its conversation has been erased. */
  async find(hash: string, now: number): Promise<BrowserToken | undefined> {
    const tokens = this.db.selectFrom('browser_tokens').selectAll();
    const row = await tokens.where('hash', '=', hash).where('expires_at', '>', now).executeTakeFirst();
    const data = row && parseStored(row.data);
    if (!row || !isRecord(data) || typeof data.speaker !== 'string') return undefined;
    const { conversation_id: conversationId, expires_at: expiresAt } = row;
    const firstToken = FIRST_TOKEN(data.firstToken) ? (data.firstToken as FirstToken) : undefined;
    return {
      hash,
      conversationId,
      expiresAt,
      speaker: data.speaker,
      byAdmin: data.byAdmin === true,
      firstToken,
    };
  }
}
