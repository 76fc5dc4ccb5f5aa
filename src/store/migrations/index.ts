import type { Migration } from 'kysely';
import type { Engine } from '../tables';
import * as conversations from './001-conversations';
import * as listItems from './002-list-items';
import * as edgeAgents from './003-edge-agents';
import * as bookmarks from './004-bookmarks';
import * as cluster from './005-cluster';
import * as slices from './006-slices';
import * as outbox from './007-outbox';
import * as browserTokens from './008-browser-tokens';
import * as memories from './009-memories';
import * as sharedLists from './009-shared-lists';
import * as reminderSpeakers from './010-reminder-speakers';

/** Run in the order of their names. One that has been released is never edited. */
export function migrationsFor(engine: Engine): Record<string, Migration> {
  return {
    '001-conversations': { up: (db) => conversations.up(db, engine) },
    '002-list-items': listItems,
    '003-edge-agents': edgeAgents,
    '004-bookmarks': bookmarks,
    ...(engine === 'postgres' && { '005-cluster': cluster }),
    '006-slices': slices,
    '007-outbox': outbox,
    '008-browser-tokens': browserTokens,
    '009-memories': memories,
    '009-shared-lists': { up: (db) => sharedLists.up(db, engine) },
    '010-reminder-speakers': reminderSpeakers,
  };
}
