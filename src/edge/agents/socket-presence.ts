import { Injectable, type OnModuleInit } from '@nestjs/common';
import { EdgeSettings } from '../../../config/settings/edge';
import { Clock } from '../../runtime/clock';
import { Database } from '../../store/database';
import { MAX_MISSED_HEARTBEATS } from './agent-socket';

/** Stores each agent's current socket, so that every instance can see it. A row that is not renewed expires. */
@Injectable()
export class SocketPresence implements OnModuleInit {
  constructor(
    private readonly db: Database,
    private readonly clock: Clock,
    private readonly edge: EdgeSettings,
  ) {}

  /** Deletes the rows of dead processes. SQLite has only one instance, so there it deletes every row. */
  async onModuleInit(): Promise<void> {
    const rows = this.db.deleteFrom('edge_sockets');
    await (this.db.postgres ? rows.where('expires_at', '<=', this.clock.now()) : rows).execute();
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
  async register(agentId: string, socketId: string): Promise<void> {
    const values = { socket_id: socketId, expires_at: this.expiry() };
    await this.db
      .insertInto('edge_sockets')
      .values({ agent_id: agentId, ...values })
      .onConflict((conflict) => conflict.column('agent_id').doUpdateSet(values))
      .execute();
  }

  /** @returns false if the socket has been replaced. */
  async renew(agentId: string, socketId: string): Promise<boolean> {
    const { numUpdatedRows } = await this.db
      .updateTable('edge_sockets')
      .set({ expires_at: this.expiry() })
      .where('agent_id', '=', agentId)
      .where('socket_id', '=', socketId)
      .executeTakeFirst();
    return numUpdatedRows > 0;
  }

  async unregister(agentId: string, socketId: string): Promise<void> {
    await this.db
      .deleteFrom('edge_sockets')
      .where('agent_id', '=', agentId)
      .where('socket_id', '=', socketId)
      .execute();
  }

  private expiry(): number {
    return this.clock.now() + MAX_MISSED_HEARTBEATS * this.edge.heartbeatMs;
  }
}
