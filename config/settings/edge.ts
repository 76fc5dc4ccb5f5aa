import { DELAY_MS, Setting, TEXT, TIMEOUT_MS, integer } from '../setting';

export class EdgeSettings {
  @Setting(
    'EDGE_REPLY_TIMEOUT_MS',
    TIMEOUT_MS,
    'An edge request that is open this long gets the holding line.',
  )
  readonly replyTimeoutMs: number = 25_000;

  @Setting(
    'EDGE_HOLDING_LINE',
    TEXT,
    "The text that says an answer will follow. Unset: the language pack's `holding_line`.",
  )
  readonly holdingLine: string | undefined = undefined;

  @Setting('EDGE_ACK_TIMEOUT_MS', TIMEOUT_MS, "The longest wait for a socket's ack before the next bubble.")
  readonly ackTimeoutMs: number = 5000;

  @Setting('EDGE_SCHEDULE_GAP_MS', DELAY_MS, 'The gap between bubbles sent as `schedule_message`.')
  readonly scheduleGapMs: number = 1500;

  @Setting(
    'EDGE_SCHEDULE_TICK_MS',
    DELAY_MS,
    'The longest an edge agent takes to show a `schedule_message`, which only then counts as seen.',
  )
  readonly scheduleTickMs: number = 30_000;

  @Setting(
    'EDGE_HEARTBEAT_MS',
    integer(10, 3_600_000),
    'The ping interval. A socket that misses three pings is closed.',
  )
  readonly heartbeatMs: number = 10_000;
}
