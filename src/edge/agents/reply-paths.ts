import { Injectable } from '@nestjs/common';
import type { ReplyShape } from '../../conversation/delivery/bubbles/reply-shape';
import { Log } from '../../runtime/log';

export type ReplyPath = ReplyShape['path'] | 'socket' | 'holding' | 'repeat' | 'apology';

/** Logs and counts how each `/edge/message` request was answered. */
@Injectable()
export class ReplyPaths {
  /** Since the process started. */
  readonly counts: Record<ReplyPath, number> = {
    burst: 0,
    together: 0,
    single: 0,
    silent: 0,
    socket: 0,
    holding: 0,
    repeat: 0,
    apology: 0,
  };

  constructor(private readonly log: Log) {}

  record(conversation: string, path: ReplyPath, reason: string): void {
    this.counts[path] += 1;
    this.log.info({ conversation, path }, 'An edge request was answered');
    this.log.debug({ conversation, path, reason }, 'Why an edge request took its path');
  }
}
