import { type ControlEvent, GUEST } from '../../reflex/inputs';
import { taskOf } from '../../reflex/state';
import type { InboundEvent, InboundMessage, RequestTerms } from '../inbound-event';
import type { OpenResponse } from '../state/conversation-state';
import type { TurnContext } from '../turn/turn-context';
import { whereCutOff } from './heard-part';

// While a conversation's messages come by requests that wait for their answers, it has an outbox, and the response to
// the newest request collects from it.

interface Conversation extends TurnContext {
  readonly turn: { refresh(): void } | null;
  receive(inbound: InboundEvent, event: ControlEvent): unknown;
}

export type ResponseCommand = { readonly requestId: string } & (
  | { readonly op: 'pull' }
  /** `received` is all the text that had been written to the client. */
  | { readonly op: 'hang_up'; readonly received: string }
);

export interface Pulled {
  readonly texts: readonly string[];
  readonly spoken: boolean;
  /** Nothing more will come until the person speaks, or a newer request has taken this one's place. */
  readonly over: boolean;
}

const NOTHING_MORE: Pulled = { texts: [], spoken: false, over: true };
/** A longer response cannot be taken back from further than this. */
const MAX_SENT_KEPT = 200;

/**
 * Before a request's message is read, takes back what its client did not get of the last response.
 * @returns the id of the message that it repeats, if it is a retry.
 */
export function meetRequest(conversation: Conversation, request: RequestTerms): string | undefined {
  const { response } = conversation.state;
  if (!response) return undefined;
  const same = response.fingerprint === request.fingerprint;
  const retry = same && (request.retryIfSame || !response.finished);
  // Should this second "yes" be refused, its retry must not pass for a retry of the first.
  if (same && !retry) response.fingerprint = '';
  const heard = retry ? '' : request.heard;
  if (heard !== undefined) takeBack(conversation, response, heard);
  if (!retry) return undefined;
  Object.assign(response, { requestId: request.id, finished: false });
  return response.messageId;
}

/** For a message that has been taken. One that came by another route ends the conversation's use of its outbox. */
export function openResponse({ state, speech, history }: Conversation, message: InboundMessage): void {
  const { request, id: messageId = '', speaker = GUEST } = message;
  if (!request) {
    if (state.response) speech.outbox?.handOver();
    delete state.response;
    return;
  }
  const { id: requestId, fingerprint, earlier = [] } = request;
  state.response = { messageId, requestId, speaker, fingerprint, finished: false, sent: [] };
  speech.outbox?.withdraw(({ kind }) => kind === 'reflex');
  for (const { role, text } of earlier) {
    history.add(
      role === 'user'
        ? { kind: 'message', turnId: null, name: speaker, text }
        : { kind: 'bubble', turnId: null, id: 'b_0', text, heard: true },
    );
  }
}

export function runResponseCommand(conversation: Conversation, command: ResponseCommand): Pulled {
  const { response } = conversation.state;
  if (response?.requestId !== command.requestId) return NOTHING_MORE;
  if (command.op === 'pull') return pull(conversation, response);
  response.finished = false;
  takeBack(conversation, response, command.received);
  holdForAbsentClient(conversation);
  return NOTHING_MORE;
}

/** Also for a conversation that has just been loaded. If the client is still there, its next pull lifts the hold. */
export function holdForAbsentClient(conversation: Conversation): void {
  const { response } = conversation.state;
  if (!response || response.finished || !taskOf(conversation.lane.controller.toJSON(), response.speaker))
    return;
  const event = { type: 'interrupt', speaker: response.speaker, lasting: true } as const;
  conversation.receive(event, event);
}

function pull(conversation: Conversation, response: OpenResponse): Pulled {
  const { lane, speech, journal } = conversation;
  const { speaker } = response;
  if (taskOf(lane.controller.toJSON(), speaker)?.holds.interrupt?.lasting)
    conversation.receive({ type: 'backchannel', speaker }, { type: 'backchannel', speaker });

  const bubbles = speech.outbox?.handOver() ?? [];
  bubbles.sort((a, b) => Number(b.kind === 'reflex') - Number(a.kind === 'reflex'));
  response.sent = [...response.sent, ...bubbles].slice(-MAX_SENT_KEPT);
  const texts = bubbles.map(({ parts }) => parts.join(''));

  const task = lane.controller.toJSON().tasks.findLast((each) => each.speaker === speaker);
  const over = !task || task.holds.pause !== null || (task.awaitingApproval && !task.stopped);
  response.finished = over;
  // With no response open, a turn that goes on must not wait for its bubbles to be collected.
  if (speech.outbox) speech.outbox.polled = over;
  if (over) void journal.committed();
  conversation.turn?.refresh();
  return { texts, spoken: conversation.medium('none') === 'speech', over };
}

function takeBack({ speech }: Conversation, response: OpenResponse, heard: string): void {
  const cut = whereCutOff(response.sent, heard);
  if (!cut) return;
  speech.outbox?.putBack(response.sent.slice(cut.index), cut.chars);
  response.sent = response.sent.slice(0, cut.index);
}
