import { Injectable } from '@nestjs/common';
import { LogFeed, type Page } from '../../conversation/log/log-feed';
import { Alarm, Clock } from '../../runtime/clock';
import type { BrowserToken } from '../../store/token-store';
import { BrowserTokens } from '../keys/browser-tokens';
import { Problem, RETRY_LATER_MS } from '../problem';
import { EarlyBubbles } from './early-bubbles';
import { TokenView } from './token-view';

/** So that one visitor cannot use up MAX_READERS. */
const MAX_READERS_PER_TOKEN = 16;

export type Feed = Pick<LogFeed, 'page' | 'next' | 'follow'>;

interface OpenReader {
  readonly token: BrowserToken;
  readonly close: () => void;
}

/** The log as a browser token reads it: filtered, and only while the token lives. */
@Injectable()
export class TokenFeeds {
  /** By conversation. */
  private readonly open = new Map<string, Set<OpenReader>>();

  constructor(
    private readonly feed: LogFeed,
    private readonly tokens: BrowserTokens,
    private readonly view: TokenView,
    private readonly early: EarlyBubbles,
    private readonly clock: Clock,
  ) {
    // Check tokens again on each commit, because the commit may have erased their conversation.
    feed.onCommit((id) => {
      for (const key of id === null ? this.open.keys() : [id])
        this.open.get(key)?.forEach(({ token, close }) => void tokens.check(token).catch(close));
    });
  }

  of(token: BrowserToken): Feed {
    const { feed, clock } = this;
    return {
      page: (id, after) => this.firstShown(token, after, (cursor) => feed.page(id, cursor)),
      next: (id, after, waitMs, signal) => {
        const deadline = clock.now() + waitMs;
        return this.firstShown(token, after, (cursor) =>
          feed.next(id, cursor, deadline - clock.now(), signal),
        );
      },
      follow: (id, after, signal, take) =>
        feed.follow(id, after, signal, async (page) => {
          const shown = await this.shown(token, page);
          if (!signal.aborted) await take(shown);
        }),
    };
  }

  /**
   * Calls `close` when the token expires or its conversation is erased.
   * @returns a function that ends the watch.
   * @throws Problem with status 429.
   */
  watch(token: BrowserToken, close: () => void): () => void {
    const readers = this.open.get(token.conversationId) ?? new Set();
    if ([...readers].filter((other) => other.token.hash === token.hash).length >= MAX_READERS_PER_TOKEN) {
      const detail = `This token already has ${MAX_READERS_PER_TOKEN} event streams and long polls.`;
      throw new Problem(429, detail, {}, RETRY_LATER_MS);
    }
    const reader = { token, close };
    this.open.set(token.conversationId, readers.add(reader));
    const expiry = new Alarm(this.clock, close);
    expiry.set(token.expiresAt);
    return () => {
      expiry.set(null);
      readers.delete(reader);
      if (readers.size === 0) this.open.delete(token.conversationId);
    };
  }

  /** Skips pages whose events are all hidden, because a client takes an empty page for the end of the log. */
  private async firstShown(
    token: BrowserToken,
    after: number,
    read: (after: number) => Promise<Page>,
  ): Promise<Page> {
    for (let cursor = after; ;) {
      const page = await this.shown(token, await read(cursor));
      if (page.events.length > 0 || page.cursor === cursor) return page;
      cursor = page.cursor;
    }
  }

  /** The check comes after the read, or the page could be from a new conversation with the same id. */
  private async shown(token: BrowserToken, { events, cursor }: Page): Promise<Page> {
    const shown = await this.early.withhold(token, this.view.events(events));
    await this.tokens.check(token);
    return { events: shown, cursor };
  }
}
