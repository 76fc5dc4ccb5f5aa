import { type ControlEvent, GUEST } from '../../reflex/inputs';
import { taskOf } from '../../reflex/state';
import type { InboundEvent, InboundMessage } from '../inbound-event';
import type { OpenResponse } from '../state/conversation-state';
import type { TurnContext } from '../turn/turn-context';
import { whereCutOff } from './heard-part';
import type { PendingBubble } from './pending-bubbles';

// While a conversation's messages come by requests that wait for their answers, it has an outbox, and the response to
// each speaker's newest request collects that speaker's bubbles from it.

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
  /** Nothing more will come until the person speaks, or their newer request has taken this one's place. */
  readonly over: boolean;
}

const NOTHING_MORE: Pulled = { texts: [], spoken: false, over: true };
/** A longer response cannot be taken back from further than this. */
const MAX_SENT_KEPT = 200;
const MAX_SPEAKERS = 64;
/** An SDK tries again within this time. Later, the same words are a new request. */
export const RETRY_WITHIN_MS = 60_000;

/**
 * Before a request's message is read, takes back what its client did not get of the last response.
 * @returns the id of the message that it repeats, if it is a retry.
 */
export function meetRequest(
  conversation: Conversation,
  { request, speaker = GUEST }: InboundMessage,
): string | undefined {
  if (!request) return undefined;
  const own = responseTo(conversation, speaker);
  if (own?.fingerprint === request.fingerprint) {
    if (awaitsRetry(conversation, own, request.retryWithinMs)) {
      takeBack(conversation, own, '');
      Object.assign(own, { requestId: request.id, finished: false });
      return own.messageId;
    }
    // Should this second "yes" be refused, its retry must not pass for a retry of the first.
    own.fingerprint = '';
  }
  if (request.heard === undefined) return undefined;
  if (own) takeBack(conversation, own, request.heard);
  // People who share a device can cut off each other's answers.
  const newest = conversation.state.responses?.at(-1);
  if (newest?.finished && newest !== own) takeBack(conversation, newest, request.heard);
  return undefined;
}

/** For a message that has been taken. One that came by another route ends the conversation's use of its outbox. */
export function openResponse(conversation: Conversation, message: InboundMessage): void {
  const { state, output, history, clock } = conversation;
  const { request, id: messageId = '', speaker = GUEST } = message;
  if (!request) {
    if (state.responses) output.outbox?.handOver();
    delete state.responses;
    return;
  }
  const { id: requestId, fingerprint, earlier = [] } = request;
  const response = { messageId, requestId, speaker, fingerprint, finished: false, at: clock.now(), sent: [] };
  const others = state.responses?.filter((other) => other.speaker !== speaker) ?? [];
  state.responses = [...others, response].slice(-MAX_SPEAKERS);
  output.outbox?.withdraw((bubble) => bubble.kind === 'reflex' && collects(conversation, response, bubble));
  for (const { role, text } of earlier) {
    history.add(
      role === 'user'
        ? { kind: 'message', turnId: null, name: speaker, text }
        : { kind: 'bubble', turnId: null, id: 'b_0', text, heard: true },
    );
  }
}

export function runResponseCommand(conversation: Conversation, command: ResponseCommand): Pulled {
  const response = conversation.state.responses?.find(({ requestId }) => requestId === command.requestId);
  if (!response) return NOTHING_MORE;
  response.at = conversation.clock.now();
  if (command.op === 'pull') return pull(conversation, response);
  response.finished = false;
  takeBack(conversation, response, command.received);
  hold(conversation, response);
  return NOTHING_MORE;
}

/** For a conversation that has just been loaded. If a client is still there, its next pull lifts the hold. */
export function holdForAbsentClients(conversation: Conversation): void {
  for (const response of conversation.state.responses ?? []) hold(conversation, response);
}

function hold(conversation: Conversation, { speaker, finished }: OpenResponse): void {
  if (finished || !taskOf(conversation.lane.controller.toJSON(), speaker)) return;
  const event = { type: 'interrupt', speaker, lasting: true } as const;
  conversation.receive(event, event);
}

function pull(conversation: Conversation, response: OpenResponse): Pulled {
  const { lane, output, journal } = conversation;
  const { speaker } = response;
  if (taskOf(lane.controller.toJSON(), speaker)?.holds.interrupt?.lasting)
    conversation.receive({ type: 'backchannel', speaker }, { type: 'backchannel', speaker });

  const bubbles = output.outbox?.handOver((bubble) => collects(conversation, response, bubble)) ?? [];
  bubbles.sort((a, b) => Number(b.kind === 'reflex') - Number(a.kind === 'reflex'));
  response.sent = [...response.sent, ...bubbles].slice(-MAX_SENT_KEPT);
  const texts = bubbles.map(({ parts }) => parts.join(''));

  const { tasks } = lane.controller.toJSON();
  const task = tasks.findLast((each) => each.speaker === speaker);
  const over = !task || task.holds.pause !== null || (task.awaitingApproval && !task.stopped);
  response.finished = over;
  // With no response open, a turn that goes on must not wait for its bubbles to be collected.
  if (output.outbox)
    output.outbox.polled = (responseTo(conversation, tasks[0]?.speaker) ?? response).finished;
  if (over) void journal.committed();
  conversation.turn?.refresh();
  return { texts, spoken: conversation.medium('none') === 'speech', over };
}

function responseTo({ state }: Conversation, speaker: string | undefined): OpenResponse | undefined {
  return state.responses?.find((response) => response.speaker === speaker);
}

/** What is for nobody in particular, such as a reminder, goes in the newest response. */
function collects(conversation: Conversation, response: OpenResponse, { speaker }: PendingBubble): boolean {
  return response === (responseTo(conversation, speaker) ?? conversation.state.responses?.at(-1));
}

function awaitsRetry({ lane, clock }: Conversation, response: OpenResponse, withinMs: number): boolean {
  const sinceMs = clock.now() - response.at;
  if (sinceMs < withinMs) return true;
  if (response.finished) return false;
  return sinceMs < RETRY_WITHIN_MS || taskOf(lane.controller.toJSON(), response.speaker) !== undefined;
}

function takeBack({ output }: Conversation, response: OpenResponse, heard: string): void {
  const cut = whereCutOff(response.sent, heard);
  if (!cut) return;
  output.outbox?.putBack(response.sent.slice(cut.index), cut.chars);
  response.sent = response.sent.slice(0, cut.index);
}
