import { Injectable } from '@nestjs/common';
import { Cluster, type Fence, type Lease } from '../../store/cluster/cluster';
import { SOLE_INSTANCE } from '../../store/cluster/sole-instance';
import { ConversationStore } from '../../store/conversation-store';
import type { StoredState } from '../../store/state-codec';
import { EventAdmission } from '../admission/event-admission';
import type { Conversation } from '../conversation';
import { ConversationFactory } from '../conversation-factory';
import type { Ownership } from '../ownership';
import { StateRepair } from '../state/repair';
import { CommandForwarder } from './command-forwarder';
import type { ConversationHost } from './conversation-host';

/** Takes a conversation's lease, and brings its stored state into its host. */
@Injectable()
export class ConversationLoader {
  constructor(
    private readonly cluster: Cluster,
    private readonly store: ConversationStore,
    private readonly repairs: StateRepair,
    private readonly factory: ConversationFactory,
    private readonly admission: EventAdmission,
    private readonly forwarder: CommandForwarder,
  ) {}

  /** Undefined while another instance owns the conversation. */
  async load(host: ConversationHost): Promise<Conversation | undefined> {
    await host.lastWrite;
    const lease = (host.lease = (await this.cluster.acquire(host.id)) ?? undefined);
    if (!lease) {
      host.needsReload = host.writeFailed = false;
      host.admission.unstoredStops.clear();
      return undefined;
    }
    await this.admission.forgetStoredStops(host);
    const fence = lease.fence((commandIds) => {
      // A skill starts after a commit, and only with an empty mailbox, so a forwarded "stop" gets ahead of it.
      if (this.forwarder.anyNew(commandIds)) host.pool.resume(host);
    });
    let stored = await this.store.load(host.id, fence);
    if (host.needsRepair) {
      if (stored) await this.repairs.repair(host.id, stored, fence, host.faults);
      host.needsRepair = false;
      stored = await this.store.load(host.id, fence);
    }
    host.backlogged = (await this.cluster.forwarded(host.id)).length > 0;
    if (host.backlogged) host.pool.resume(host);
    if (!lease.valid()) throw new Error('The lease ran out while the conversation was being loaded');
    host.needsReload = false;
    try {
      return this.open(host, lease, fence, stored);
    } catch (cause) {
      host.fault(cause);
      if (!host.canRepairFurther) throw new Error('The conversation could not be repaired', { cause });
      return this.load(host);
    }
  }

  private open(host: ConversationHost, lease: Lease, fence: Fence, stored?: StoredState): Conversation {
    const boundary = host.openBoundary();
    const ownership: Ownership = {
      fence,
      tookOver: this.cluster !== SOLE_INSTANCE && !host.writeFailed,
      unsettled: () => host.mailbox.size > 0 || host.pool.stopping || !lease.valid(),
      activityChanged: () => host.pool.changed(host),
      faulted: (error) => boundary.onFault(error),
      failed: () => {
        if (host.conversation !== conversation) return;
        host.writeFailed = lease.valid();
        host.abandon();
      },
    };
    const conversation = this.factory.create(host.id, boundary.clock, ownership, stored);
    host.conversation = conversation;
    host.writeFailed = false;
    boundary.run(() => {
      conversation.resume();
      this.admission.repeatUnstoredStops(host, conversation);
    });
    return conversation;
  }
}
