import { Injectable } from '@nestjs/common';
import { LogTail, type Recent } from '../conversation/log/log-tail';
import type { Seen } from '../conversation/inbound-event';
import { Bookmarks, type FeedName } from '../store/bookmarks';
import { DONE, type Incoming, LATER, type Settlement } from './messages';

const MAX_BUBBLES_RECALLED = 12;

export interface Recollection {
  /** Newest first. */
  readonly bubbles: readonly Recent<'bubble'>[];
  /** What the writer of the message in hand can have seen. */
  readonly seen: Seen;
}

/**
 * What we had said when a message was written. Our own bubbles come back through the queue that answers wait
 * in, so an answer that is ahead of its question there was written first, however late both are handled.
 */
@Injectable()
export class Said {
  constructor(
    private readonly tail: LogTail,
    private readonly bookmarks: Bookmarks,
  ) {}

  async cameBack(channel: FeedName, { noticeCursor }: Incoming): Promise<Settlement> {
    if (noticeCursor === undefined) return DONE;
    return this.bookmarks.set(`${channel}.returned`, noticeCursor).then(
      () => DONE,
      () => LATER,
    );
  }

  /** Undefined if the database cannot be read. */
  async recall(channel: FeedName, id: string): Promise<Recollection | undefined> {
    try {
      const bubbles = await this.tail.last(id, ['bubble'], MAX_BUBBLES_RECALLED);
      const notices = bubbles.filter(({ kind }) => kind === 'notice');
      const returned = notices.length > 0 ? await this.bookmarks.get(`${channel}.returned`) : 0;
      const except = notices.filter(({ cursor }) => cursor > returned).map(({ bubble_id }) => bubble_id);
      return { bubbles, seen: { through: bubbles[0]?.bubble_id ?? null, except } };
    } catch {
      return undefined;
    }
  }
}
