import { Setting, TIMEOUT_MS } from '../setting';

export class EdgeSettings {
  @Setting('EDGE_REPLY_TIMEOUT_MS', TIMEOUT_MS, 'An edge request still open by then gets a holding line.')
  readonly replyTimeoutMs: number = 25_000;
}
