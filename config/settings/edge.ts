import { DELAY_MS, Setting, TEXT, TIMEOUT_MS, integer } from '../setting';

export class EdgeSettings {
  @Setting('EDGE_REPLY_TIMEOUT_MS', TIMEOUT_MS, 'An edge request still open by then gets a holding line.')
  readonly replyTimeoutMs: number = 25_000;

  @Setting(
    'EDGE_HOLDING_LINE',
    TEXT,
    "What an edge request is told when its answer has to follow later. Unset, it is the sentence `holding_line`, in the person's language.",
  )
  readonly holdingLine: string | undefined = undefined;

  @Setting('EDGE_ACK_TIMEOUT_MS', TIMEOUT_MS, "Wait for a socket's ack before sending the next bubble.")
  readonly ackTimeoutMs: number = 5000;

  @Setting('EDGE_SCHEDULE_GAP_MS', DELAY_MS, 'Gap between bubbles that go as `schedule_message`.')
  readonly scheduleGapMs: number = 1500;

  @Setting(
    'EDGE_SCHEDULE_TICK_MS',
    DELAY_MS,
    'The longest that an agent takes to show a `schedule_message`. Only then does the bubble count as seen.',
  )
  readonly scheduleTickMs: number = 30_000;

  @Setting(
    'EDGE_HEARTBEAT_MS',
    integer(10, 3_600_000),
    'How often a socket is pinged. One that is silent for three beats is closed.',
  )
  readonly heartbeatMs: number = 10_000;
}
