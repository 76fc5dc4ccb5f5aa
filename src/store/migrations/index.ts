import type { Migration } from 'kysely';
import * as conversations from './001-conversations';

/** Run in the order of their names. One that has been released is never edited. */
export const MIGRATIONS: Record<string, Migration> = {
  '001-conversations': conversations,
};
