import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Retention } from '../../conversation/retention/retention';
import { addressOf } from './address';
import { ThreadStore } from './thread-store';

/** A thread keeps the text of bubbles that its agent has not taken. They expire with the log. */
@Injectable()
export class ThreadRetention implements OnModuleInit {
  constructor(
    private readonly retention: Retention,
    private readonly threads: ThreadStore,
  ) {}

  onModuleInit(): void {
    this.retention.register(async (id, through) => {
      if (addressOf(id)) await this.threads.update(id, (thread) => thread.forget(through));
    });
  }
}
