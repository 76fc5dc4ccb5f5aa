import type { Migration } from 'kysely';
import * as conversations from './001-conversations';
import * as listItems from './002-list-items';

/** Run in the order of their names. One that has been released is never edited. */
export const MIGRATIONS: Record<string, Migration> = {
  '001-conversations': conversations,
  '002-list-items': listItems,
};
