import { type Answer, type Route, UNAVAILABLE } from './route';
import {
  ANY_OBJECT,
  BOOLEAN,
  COUNT,
  STRING,
  about,
  closedObject,
  listOf,
  object,
  oneOf,
  orNull,
  ref,
} from './schema';
import { NAME, OPEN_STATES } from './shapes';

const RECEIPT = {
  sequence: 1,
  event: 'message',
  read_as: 'message',
  disposition: 'accepted',
  actions: ['acknowledge', 'forward_to_reasoner'],
  queued: 1,
  cancelled_work_units: 0,
  authority: 'none',
};
const ACKNOWLEDGEMENT = {
  schema: ref('Acknowledgement'),
  example: { receipt: RECEIPT, reflex: { bubble_id: 'b_1', text: 'one sec' }, cursor: 2, turn_id: 't_1' },
};
const BUBBLE = {
  cursor: 14,
  at: '2027-02-04T09:30:00.412Z',
  type: 'bubble',
  bubble_id: 'b_2',
  turn_id: 't_1',
  text: 'Figs are on the list.',
  kind: 'reply',
};

const READING: Pick<Route, 'method' | 'access' | 'query' | 'headers'> = {
  method: 'GET',
  access: 'client',
  query: {
    after: about('A cursor. 0, the default, reads from the start.', COUNT),
    wait: about('Seconds to wait for an event. 0 by default; over 60 counts as 60.', {
      type: 'number',
      minimum: 0,
    }),
  },
  headers: { 'Last-Event-ID': about('Where a stream resumes. It wins over `after`.', COUNT) },
};

function pageOf(event: typeof BUBBLE & { conversation_id?: string }): Answer {
  return {
    description: 'A page or, with `Accept: text/event-stream`, a stream whose ids are cursors.',
    json: {
      schema: object({ events: listOf(ref('LogEvent')), cursor: about('The next `after`.', COUNT) }),
      example: { events: [event], cursor: event.cursor },
    },
    text: { 'text/event-stream': `id: ${event.cursor}\ndata: ${JSON.stringify(event)}\n\n` },
  };
}

export const CONVERSATION_ROUTES: readonly Route[] = [
  {
    id: 'postEvent',
    method: 'POST',
    path: '/v1/conversations/{id}/events',
    access: 'reflex',
    summary: 'Say something, or interrupt, pause, resume or cancel',
    description:
      'The answer comes straight from the reflex lane, once the event is stored. The reply follows in the log.',
    body: { schema: ref('NewEvent'), example: { text: 'add figs to my shopping list', speaker: 'Ana' } },
    answers: {
      200: { description: 'Its `id` had been seen. This is the first answer again.', json: ACKNOWLEDGEMENT },
      202: { description: 'Taken.', json: ACKNOWLEDGEMENT },
      409: 'Stale, by its `seq`.',
      429: 'Over REFLEX_QUEUE_DEPTH or MAX_MESSAGES_PER_MINUTE. See Retry-After.',
      503: UNAVAILABLE,
    },
  },
  {
    ...READING,
    id: 'readEvents',
    path: '/v1/conversations/{id}/events',
    summary: "Read a conversation's log",
    answers: { 200: pageOf(BUBBLE) },
  },
  {
    ...READING,
    id: 'readAllEvents',
    path: '/v1/events',
    summary: "Read every conversation's log",
    description: 'One connection serves a whole messaging bridge.',
    answers: { 200: pageOf({ ...BUBBLE, conversation_id: 'ana' }) },
  },
  {
    id: 'answerApproval',
    method: 'POST',
    path: '/v1/conversations/{id}/approvals/{approval_id}',
    access: 'client',
    summary: 'Approve or deny a skill call',
    body: {
      schema: closedObject({ approve: BOOLEAN }, { speaker: NAME }),
      example: { approve: true, speaker: 'Ana' },
    },
    answers: {
      200: {
        description: 'Answered.',
        json: {
          schema: ref('Approval'),
          example: {
            approval_id: '6f1d2b7a-0c4e-4b8a-9d35-e27a91c04f58',
            turn_id: 't_2',
            speaker: 'Ana',
            skill_id: 'reminders.clear_list',
            arguments: { list: 'shopping' },
            policy: 'confirm',
            expires_at: '2027-02-04T09:46:00.000Z',
            state: 'granted',
          },
        },
      },
      403: 'It is for another speaker, or for an admin key.',
      404: 'There is no such approval.',
      409: 'It is no longer pending.',
      503: UNAVAILABLE,
    },
  },
  {
    id: 'viewConversation',
    method: 'GET',
    path: '/v1/conversations/{id}',
    access: 'client',
    summary: "See a conversation's state",
    answers: {
      200: {
        description: 'One that has no events is idle.',
        json: {
          schema: object({
            id: STRING,
            state: oneOf('idle', ...OPEN_STATES),
            group: BOOLEAN,
            timezone: STRING,
            language: STRING,
            handoff: about(
              'What the reflex lane has passed on. Diagnostic: it may change.',
              orNull(ANY_OBJECT),
            ),
            pending_approval: orNull(ref('Approval')),
          }),
          example: {
            id: 'ana',
            state: 'idle',
            group: false,
            timezone: 'Europe/Oslo',
            language: 'en',
            handoff: null,
            pending_approval: null,
          },
        },
      },
      503: UNAVAILABLE,
    },
  },
  {
    id: 'eraseConversation',
    method: 'DELETE',
    path: '/v1/conversations/{id}',
    access: 'client',
    summary: 'Cancel its turn, and erase its log, lists and reminders',
    answers: { 204: { description: 'Erased, or there was nothing.' }, 503: UNAVAILABLE },
  },
];
