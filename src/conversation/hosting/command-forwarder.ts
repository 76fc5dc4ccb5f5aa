import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { parseStored } from '../../runtime/stored-json';
import { Cluster } from '../../store/cluster/cluster';
import type { Underway } from '../admission/event-admission';
import type { Command } from '../commands';
import type { Unavailable } from '../inbound-event';

export const ELSEWHERE: Unavailable = { kind: 'unavailable', reason: 'elsewhere' };
export const SHUTTING_DOWN: Unavailable = { kind: 'unavailable', reason: 'shutting_down' };

/** Passes commands to the instance that owns their conversation, and answers those passed to this one. */
@Injectable()
export class CommandForwarder {
  /** Forwarded commands that this instance has begun, and not yet replied to. */
  private readonly running = new Set<number>();

  constructor(private readonly cluster: Cluster) {}

  async forward(conversationId: string, command: Command): Promise<Underway<unknown>> {
    // With an id, an event is taken once even if its owner dies before replying and the next owner reads it again.
    const idempotent =
      command.kind === 'post'
        ? { ...command, posting: { ...command.posting, id: command.posting.id ?? randomUUID() } }
        : command;
    const { reply } = await this.cluster.send(conversationId, JSON.stringify(idempotent));
    return {
      result: reply.then((json) =>
        json === undefined ? ELSEWHERE : (JSON.parse(json) as Underway<unknown>).result,
      ),
    };
  }

  anyNew(commandIds: readonly number[]): boolean {
    return commandIds.some((id) => !this.running.has(id));
  }

  /** Starts each waiting command, oldest first, and does not wait for their results. */
  async takeWaiting(conversationId: string, run: (command: Command) => Promise<unknown>): Promise<void> {
    // Copied before the query: a command that is replied to during it would otherwise be run again.
    const running = new Set(this.running);
    for (const { id, command } of await this.cluster.forwarded(conversationId)) {
      if (!running.has(id)) void this.answer(id, run(parseStored(command) as Command));
    }
  }

  private async answer(id: number, underway: Promise<unknown>): Promise<void> {
    this.running.add(id);
    const result = await underway;
    // A command that could not run here gets no reply, and so stays in the inbox for the next owner.
    if (result !== ELSEWHERE && result !== SHUTTING_DOWN)
      await this.cluster.reply(id, JSON.stringify({ result })).catch(() => undefined);
    this.running.delete(id);
  }
}
