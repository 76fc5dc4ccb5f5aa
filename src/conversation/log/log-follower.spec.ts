import { startCore } from '../../../test/support/core';
import { VirtualClock } from '../../../test/support/virtual-clock';
import { Bookmarks } from '../../store/bookmarks';
import { Conversations } from '../conversations';
import { LogFeed, type Page } from './log-feed';
import { type Follower, LogFollower } from './log-follower';

const BOOKMARK = 'events.published';

async function setUp() {
  const clock = new VirtualClock();
  const model = { configured: false, complete: () => Promise.resolve({ kind: 'aborted' as const }) };
  const core = await startCore({ clock, model });
  const follower = core.get(LogFollower);
  const pages: string[][] = [];
  const settle = () => clock.advance(5000);
  const add = async (...texts: string[]) => {
    for (const text of texts) void core.get(Conversations).overhear('c', 'Ana', text);
    await settle();
  };
  const follow = async (options: Partial<Follower> = {}) => {
    const stop = new AbortController();
    const take = (page: Page) => {
      pages.push(page.events.flatMap((event) => (event.type === 'message' ? event.text : [])));
      return options.take?.(page) ?? page.cursor;
    };
    const ended = follower.follow({ conversationId: null, ...options, take }, stop.signal);
    await settle();
    return () => (stop.abort(), ended);
  };
  return { core, follower, pages, add, follow };
}

it('starts at the end of the log without a bookmark', async () => {
  const { pages, add, follow } = await setUp();
  await add('before');
  await follow();
  await add('after');
  expect(pages).toEqual([['after']]);
});

it('resumes from its bookmark, which a second start does not move', async () => {
  const { follower, pages, add, follow } = await setUp();
  await add('before');
  await follower.createBookmarks([BOOKMARK]);
  const stop = await follow({ bookmark: BOOKMARK });
  await add('one');
  await stop();
  await add('two');
  await follower.createBookmarks([BOOKMARK]);
  await follow({ bookmark: BOOKMARK });
  expect(pages).toEqual([['one'], ['two']]);
});

it('reads again a page that failed, and the part of one that was not finished', async () => {
  const { pages, add, follow } = await setUp();
  await add('one', 'two');
  const take = jest
    .fn<Promise<number> | number, [Page]>(({ cursor }) => cursor)
    .mockRejectedValueOnce(new Error('down'))
    .mockImplementationOnce(({ events }) => events[0]!.cursor);
  await follow({ bookmark: BOOKMARK, take });
  expect(pages).toEqual([['one', 'two'], ['one', 'two'], ['two']]);
});

it('finishes and bookmarks the page in progress before it ends', async () => {
  const { core, add, follow } = await setUp();
  await add('one');
  let finish!: (cursor: number) => void;
  const stop = await follow({ bookmark: BOOKMARK, take: () => new Promise((resolve) => (finish = resolve)) });
  const ended = stop();
  setImmediate(() => finish(7));
  await ended;
  expect(await core.get(Bookmarks).get(BOOKMARK)).toBe(7);
});

it('tells a listener which conversation was committed', async () => {
  const { core, add } = await setUp();
  const listener = jest.fn();
  core.get(LogFeed).onCommit(listener);
  await add('one');
  expect(listener).toHaveBeenCalledWith('c');
});
