import { Injectable } from '@nestjs/common';
import { bubbleNumber } from '../conversation/delivery/pending-bubbles';
import { LogTail } from '../conversation/log/log-tail';
import { Bookmarks } from '../store/bookmarks';
import { DONE, type Incoming, LATER, type Settlement } from './messages';

const MAX_BUBBLES_RECALLED = 12;

/**
 * Works out which bubbles the sender of a native event can have read. Our own bubbles come back through the same queue
 * as those events, so a "yes" that is ahead of its question there was published first, and must approve nothing.
 */
@Injectable()
export class ReturnedNotices {
  constructor(
    private readonly tail: LogTail,
    private readonly bookmarks: Bookmarks,
  ) {}

  async cameBack({ notice }: Incoming): Promise<Settlement> {
    if (!notice) return DONE;
    return this.bookmarks.set('events.returned', notice.cursor).then(
      () => DONE,
      () => LATER,
    );
  }

  /** The number of the last bubble before any notice that has yet to come back. */
  async readThrough(id: string): Promise<number> {
    const bubbles = await this.tail.last(id, ['bubble'], MAX_BUBBLES_RECALLED);
    const notices = bubbles.filter(({ kind }) => kind === 'notice');
    const returned = notices.length > 0 ? await this.bookmarks.get('events.returned') : 0;
    const unread = notices.findLast(({ cursor }) => cursor > returned);
    return unread ? bubbleNumber(unread.bubble_id) - 1 : bubbleNumber(bubbles[0]?.bubble_id ?? 'b_0');
  }
}
