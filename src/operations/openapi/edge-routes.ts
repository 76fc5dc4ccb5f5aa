import { type Route, UNAVAILABLE } from './route';
import { ANY_OBJECT, BOOLEAN, COUNT, type Fields, STRING, type Schema } from './schema';
import { about, listOf, object, oneOf, orNull } from './schema';
import { NAME } from './shapes';

const STRING_OR_NUMBER: Schema = { anyOf: [STRING, { type: 'number' }] };
const FROM_AGENT = {
  access: 'edge',
  headers: { 'X-Edge-Agent-Id': about('Which agent is calling, unless a signed token says so.', NAME) },
} as const;

export const EDGE_REPLY: Fields = {
  reflex_message: about('The opener: show it at once.'),
  burst_messages: about('Show these after `burst_delay_ms`.', listOf(STRING)),
  burst_delay_ms: orNull(COUNT),
  reply_bubbles: about('Every bubble. Ignore it if you have shown the opener.', listOf(STRING)),
  reply_text: about('A reply of one bubble.'),
};

export const EDGE_ROUTES: readonly Route[] = [
  {
    ...FROM_AGENT,
    id: 'edgeMessage',
    method: 'POST',
    path: '/edge/message',
    summary: "Pass on a messenger's text, and get the reply",
    description:
      'A thread and a text are required, each under either of its names. Unknown fields are ignored.',
    body: {
      schema: object(
        {},
        {
          chat_guid: NAME,
          thread_id: about('The older name of `chat_guid`.', NAME),
          text: STRING,
          filtered_text: about('The older name of `text`.'),
          sender: STRING,
          timestamp: about('ISO or Unix seconds. With it, a repeat is recognised.', STRING_OR_NUMBER),
          original_timestamp: about('The older name of `timestamp`.', STRING_OR_NUMBER),
          mode: about('`group` for a group.'),
          is_group: about('The older form of `mode`.', BOOLEAN),
        },
      ),
      example: {
        chat_guid: 'ana',
        sender: '+15555550100',
        text: 'I got the job!',
        timestamp: '2027-02-04T09:30:00Z',
      },
    },
    answers: {
      200: {
        description: 'What to show. With a socket open, the bubbles go that way instead.',
        json: {
          schema: object({ should_respond: BOOLEAN }, EDGE_REPLY),
          example: {
            should_respond: true,
            reflex_message: 'wow, congrats!',
            burst_messages: ['When do you start?'],
            burst_delay_ms: 1500,
            reply_bubbles: ['wow, congrats!', 'When do you start?'],
          },
        },
      },
      503: UNAVAILABLE,
    },
  },
  {
    ...FROM_AGENT,
    id: 'edgeSocket',
    method: 'GET',
    path: '/edge/ws',
    summary: 'Open a WebSocket, over which bubbles come as commands',
    query: { edge_agent_id: NAME },
    answers: {
      101: { description: 'Its frames are in docs/edge-agents.md.' },
      426: 'It is not a WebSocket upgrade.',
    },
  },
  {
    ...FROM_AGENT,
    id: 'edgeSync',
    method: 'POST',
    path: '/edge/sync',
    summary: 'Poll for late bubbles and reminders',
    body: {
      schema: object({}, { edge_agent_id: NAME, pending_events: listOf(ANY_OBJECT) }),
      example: { edge_agent_id: 'kitchen', pending_events: [{ event_id: 'e1' }] },
    },
    answers: {
      200: {
        description: 'Each command is given once.',
        json: {
          schema: object({
            commands: listOf(
              object({
                command_id: STRING,
                command_type: oneOf('schedule_message'),
                priority: STRING,
                payload: ANY_OBJECT,
              }),
            ),
            ack_events: listOf(STRING_OR_NUMBER),
          }),
          example: {
            commands: [
              {
                command_id: '0b9f6c1e-52d4-4f0a-9a57-3c8e7d21b6a4',
                command_type: 'schedule_message',
                priority: 'immediate',
                payload: {
                  thread_id: 'ana',
                  is_group: false,
                  message_text: 'Reminder: stretch',
                  send_at: '2027-02-04T09:40:00.000Z',
                },
              },
            ],
            ack_events: ['e1'],
          },
        },
      },
    },
  },
  {
    ...FROM_AGENT,
    id: 'edgeAck',
    method: 'POST',
    path: '/edge/command/ack',
    summary: 'Say how a command went',
    body: {
      schema: object({ command_id: STRING }, { success: BOOLEAN, error: STRING }),
      example: { command_id: '0b9f6c1e-52d4-4f0a-9a57-3c8e7d21b6a4', success: true },
    },
    answers: {
      200: {
        description: 'Noted.',
        json: { schema: object({ status: oneOf('ok') }), example: { status: 'ok' } },
      },
    },
  },
  {
    id: 'edgeRegister',
    method: 'POST',
    path: '/edge/register',
    access: 'none',
    summary: 'Get an agent id for a phone number',
    body: { schema: object({ user_phone: NAME }), example: { user_phone: '+15555550100' } },
    answers: {
      200: {
        description: 'It stores and grants nothing.',
        json: {
          schema: object({ edge_agent_id: STRING }),
          example: { edge_agent_id: 'edge_7c41e0b95a2d36f8c10e4b7a' },
        },
      },
    },
  },
];
