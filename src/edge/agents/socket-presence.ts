import { Injectable, type OnModuleInit } from '@nestjs/common';
import type { Kysely } from 'kysely';
import { EdgeSettings } from '../../../config/settings/edge';
import { Clock } from '../../runtime/clock';
import { Database } from '../../store/database';
import type { Tables } from '../../store/tables';
import { MAX_SILENT_BEATS } from './agent-socket';

type SocketTables = { edge_sockets: { agent_id: string; socket_id: string; expires_at: number } };

/** Which socket is each agent's, for every instance to see. A row that is not renewed expires. */
@Injectable()
export class SocketPresence implements OnModuleInit {
  private readonly db: Kysely<Tables & SocketTables>;
  private readonly alone: boolean;

  constructor(
    db: Database,
    private readonly clock: Clock,
    private readonly edge: EdgeSettings,
  ) {
    this.db = db.withTables<SocketTables>();
    this.alone = db.engine === 'sqlite';
  }

  /** Clears what dead processes left. SQLite has no other instance, so there that is every row. */
  async onModuleInit(): Promise<void> {
    const rows = this.db.deleteFrom('edge_sockets');
    await (this.alone ? rows : rows.where('expires_at', '<=', this.clock.now())).execute();
  }

  async socketOf(agentId: string): Promise<string | undefined> {
    const row = await this.db
      .selectFrom('edge_sockets')
      .select('socket_id')
      .where('agent_id', '=', agentId)
      .where('expires_at', '>', this.clock.now())
      .executeTakeFirst();
    return row?.socket_id;
  }

  /** The newest socket takes the place of any other. */
  async arrive(agentId: string, socketId: string): Promise<void> {
    const values = { socket_id: socketId, expires_at: this.expiry() };
    await this.db
      .insertInto('edge_sockets')
      .values({ agent_id: agentId, ...values })
      .onConflict((conflict) => conflict.column('agent_id').doUpdateSet(values))
      .execute();
  }

  /** @returns false if the socket has lost its place. */
  async renew(agentId: string, socketId: string): Promise<boolean> {
    const { numUpdatedRows } = await this.db
      .updateTable('edge_sockets')
      .set({ expires_at: this.expiry() })
      .where('agent_id', '=', agentId)
      .where('socket_id', '=', socketId)
      .executeTakeFirst();
    return numUpdatedRows > 0;
  }

  async leave(agentId: string, socketId: string): Promise<void> {
    await this.db
      .deleteFrom('edge_sockets')
      .where('agent_id', '=', agentId)
      .where('socket_id', '=', socketId)
      .execute();
  }

  private expiry(): number {
    return this.clock.now() + MAX_SILENT_BEATS * this.edge.heartbeatMs;
  }
}
