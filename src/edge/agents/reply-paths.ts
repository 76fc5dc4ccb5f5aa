import { Injectable } from '@nestjs/common';
import type { ReplyShape } from '../../conversation/delivery/bubbles/reply-shape';
import { Log } from '../../runtime/log';
import { Metrics, profileLabel } from '../../runtime/metrics';

export type ReplyPath = ReplyShape['path'] | 'socket' | 'holding' | 'repeat' | 'apology';

export interface ReplyRoute {
  readonly path: ReplyPath;
  readonly reason: string;
  readonly profile?: string;
}

/** Replies over an agent's socket are not among these: they are timed turns. */
const COUNTED: readonly ReplyPath[] = ['burst', 'together', 'single'];

/** Logs and counts how each `/edge/message` request was answered. */
@Injectable()
export class ReplyPaths {
  constructor(
    private readonly log: Log,
    private readonly metrics: Metrics,
  ) {}

  record(conversation: string, { path, reason, profile }: ReplyRoute): void {
    if (COUNTED.includes(path))
      this.metrics.replies.inc({ via: 'edge_request', path, ...profileLabel(profile) });
    this.log.info({ conversation, path }, 'An edge request was answered');
    this.log.debug({ conversation, path, reason }, 'Why an edge request took its path');
  }
}
