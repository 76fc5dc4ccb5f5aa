import type { LoggedEvent } from '../../conversation/log/log-events';
import type { Acknowledgement } from '../../conversation/inbound-event';
import type { Receipt } from '../../reflex';
import type { EdgeMessage } from './message-body';

/**
 * Why a request stops waiting. `ready`: its bubbles are all there. `superseded`: a newer request gets the answer.
 * `late`: its deadline has passed, the agent has hung up, or the server is stopping.
 */
export type Ending = 'ready' | 'superseded' | 'late';

/**
 * A request whose message is stored. Its turn's answer goes to the newest request that took part in the turn.
 * That is worked out from the log, so every instance agrees.
 */
export class OpenRequest {
  /** The turn whose bubbles it waits for. A pause, a backchannel or an overheard message waits for none. */
  readonly awaitedTurn: string | null;
  readonly cancels: boolean;
  /** Where its message is in the log. */
  readonly cursor: number;
  private lastSpeaker: string | undefined;

  constructor(
    readonly message: EdgeMessage,
    readonly acknowledgement: Acknowledgement,
    readonly deadline: number,
  ) {
    const { receipt, turn_id, cursor } = acknowledgement;
    this.awaitedTurn = movesTurn(receipt) ? turn_id : null;
    this.cancels = receipt.actions.includes('request_cancel');
    this.cursor = cursor + 1;
  }

  /** Call it with each event after the request's message, in order. @returns the ending, if this event is one. */
  endingAt(event: LoggedEvent): Ending | undefined {
    if (event.type === 'message') this.lastSpeaker = event.speaker;
    if (event.type === 'turn' && event.turn_id === this.awaitedTurn)
      return event.state === 'working' || event.state === 'paused' ? undefined : 'ready';
    // What follows a cancel belongs to another turn, and the report is still this request's.
    if (event.type !== 'receipt' || event.receipt.event !== 'message' || this.cancels) return undefined;
    const takesOver = movesTurn(event.receipt) || event.receipt.actions.includes('pause_output');
    return takesOver && this.lastSpeaker === this.message.speaker ? 'superseded' : undefined;
  }
}

/** The message starts, steers, resumes or cancels a turn, so more is to be said. */
function movesTurn({ actions, read_as }: Receipt): boolean {
  if (read_as === 'resume') return actions.includes('resume_output');
  return actions.includes('forward_to_reasoner') || actions.includes('request_cancel');
}
