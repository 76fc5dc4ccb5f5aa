import { EDGE_REPLY } from './edge-routes';
import { type Route, UNAVAILABLE } from './route';
import { ANY_OBJECT, BOOLEAN, COUNT, STRING, TIME } from './schema';
import { about, closedObject, listOf, object, oneOf, orNull, ref } from './schema';
import { NAME, POLICY } from './shapes';

const READ = { method: 'GET', access: 'admin' } as const;
const EXPLAIN = { method: 'POST', access: 'admin', diagnostic: true } as const;
const LIMIT = about('100 by default.', { type: 'integer', minimum: 1, maximum: 1000 });
const AT = '2027-02-04T09:30:00.412Z';
const HASH = '5d1c09a7b3e84f62a0c7d94e1b5f38266e0a4c9d7f21b8e35a6c0d4f9e7b1a83';

export const ADMIN_ROUTES: readonly Route[] = [
  {
    ...READ,
    id: 'listConversations',
    path: '/v1/conversations',
    summary: 'List conversations, by id',
    query: { after: about("The last page's `cursor`.", NAME), limit: LIMIT },
    answers: {
      200: {
        description: 'A page. An empty one is the last.',
        json: {
          schema: object({
            conversations: listOf(object({ id: STRING, busy: BOOLEAN, updated_at: TIME })),
            cursor: orNull(STRING),
          }),
          example: { conversations: [{ id: 'ana', busy: false, updated_at: AT }], cursor: 'ana' },
        },
      },
    },
  },
  {
    ...READ,
    id: 'listSkills',
    path: '/v1/skills',
    summary: 'List skills, with their policy',
    answers: {
      200: {
        description: 'Built-in skills and MCP tools.',
        json: {
          schema: object({
            skills: listOf(
              object({
                id: STRING,
                description: STRING,
                source: oneOf('built_in', 'mcp'),
                effect: oneOf('read', 'write'),
                policy: POLICY,
                open_to_guests: BOOLEAN,
                includes_in_response_agent: BOOLEAN,
                parameters: about('JSON Schema.', ANY_OBJECT),
              }),
            ),
          }),
          example: {
            skills: [
              {
                id: 'clock.now',
                description: 'The date and time, here or in another place.',
                source: 'built_in',
                effect: 'read',
                policy: 'allow',
                open_to_guests: true,
                includes_in_response_agent: true,
                parameters: { type: 'object', properties: { location: { type: 'string' } } },
              },
            ],
          },
        },
      },
    },
  },
  {
    ...READ,
    id: 'readAudit',
    path: '/v1/audit',
    summary: 'Read the audit chain',
    query: {
      after: about("The last page's `cursor`.", COUNT),
      limit: LIMIT,
      conversation_id: NAME,
      from: about('An ISO date or time, in UTC unless it says otherwise.'),
      to: about('The same.'),
    },
    answers: {
      200: {
        description: 'A page, oldest first.',
        json: {
          schema: object({ entries: listOf(ref('AuditEntry')), cursor: COUNT }),
          example: {
            entries: [{ position: 9, at: AT, kind: 'erasure', conversation_id: 'ana', hash: HASH }],
            cursor: 9,
          },
        },
      },
    },
  },
  {
    ...READ,
    id: 'verifyAudit',
    path: '/v1/audit/verify',
    summary: 'Verify the audit chain',
    answers: {
      200: {
        description: 'Its `head` if it is whole, and else the first bad entry.',
        json: {
          schema: object(
            { valid: BOOLEAN, entries: COUNT },
            { head: STRING, first_bad_entry: COUNT, reason: STRING },
          ),
          example: { valid: true, entries: 9, head: HASH },
        },
      },
    },
  },
  {
    ...READ,
    id: 'readConfig',
    path: '/v1/config',
    summary: 'See the settings in force',
    diagnostic: true,
    answers: {
      200: {
        description: 'Every setting by name. Secrets are masked, and what is unset is null.',
        json: { schema: ANY_OBJECT, example: { PORT: 3000, OPENAI_API_KEY: '********', OWNERS: null } },
      },
    },
  },
  {
    ...READ,
    id: 'readTrace',
    path: '/v1/conversations/{id}/trace',
    summary: "See a conversation's model calls, skill calls, grants and refusals",
    diagnostic: true,
    query: { after: about("The last page's `cursor`.") },
    answers: {
      200: {
        description: "A page of what the console's timeline draws.",
        json: {
          schema: object({
            steps: listOf(ANY_OBJECT),
            verdicts: listOf(ref('AuditEntry')),
            cursor: STRING,
            more: BOOLEAN,
            now: TIME,
          }),
          example: {
            steps: [{ cursor: 8, at: AT, type: 'work_started', unit: 1, kind: 'model', label: 'plan' }],
            verdicts: [],
            cursor: '8.0',
            more: false,
            now: AT,
          },
        },
      },
      503: UNAVAILABLE,
    },
  },
  {
    ...EXPLAIN,
    id: 'explainMessage',
    path: '/v1/explain/message',
    summary: 'See how a text would be read',
    body: { schema: closedObject({ text: STRING }, { language: STRING }), example: { text: 'never mind' } },
    answers: {
      200: {
        description: 'It has no effect.',
        json: {
          schema: object({
            control: about(
              'While a turn is running.',
              oneOf('message', 'backchannel', 'pause', 'resume', 'cancel'),
            ),
            tone: oneOf('good_news', 'bad_news', 'request', 'greeting', 'thanks', 'neutral'),
            approval: about('As the answer to an approval.', oneOf('yes', 'no', 'other')),
            local_plan: about('With no model.', listOf(object({ skill_id: STRING, arguments: ANY_OBJECT }))),
          }),
          example: { control: 'cancel', tone: 'neutral', approval: 'no', local_plan: [] },
        },
      },
    },
  },
  {
    ...EXPLAIN,
    id: 'explainReply',
    path: '/v1/explain/reply',
    summary: 'See how a reply would be split',
    description: 'Give either `bubbles` or `text`.',
    body: {
      schema: closedObject({}, { bubbles: listOf(STRING), text: STRING }),
      example: { text: 'Figs are on the list.' },
    },
    answers: {
      200: {
        description: 'What /edge/message would answer, and why.',
        json: {
          schema: object({ should_respond: BOOLEAN, reason: STRING }, EDGE_REPLY),
          example: {
            should_respond: true,
            reply_text: 'Figs are on the list.',
            reason: 'there is one bubble',
          },
        },
      },
    },
  },
];
