import type { Migration } from 'kysely';
import * as conversations from './001-conversations';
import * as listItems from './002-list-items';
import * as edgeAgents from './003-edge-agents';
import * as broker from './004-broker';

/** Run in the order of their names. One that has been released is never edited. */
export const MIGRATIONS: Record<string, Migration> = {
  '001-conversations': conversations,
  '002-list-items': listItems,
  '003-edge-agents': edgeAgents,
  '004-broker': broker,
};
