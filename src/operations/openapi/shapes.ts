import { FAILURE_CAUSES } from '../../conversation/log/log-events';
import { MAX_NAME_CHARS } from '../../edge/validation/limits';
import { CONTROL_TYPES, PACES } from '../../reflex/inputs';
import { ANY_OBJECT, BOOLEAN, COUNT, type Fields, STRING, type Schema, TIME } from './schema';
import { about, closedObject, listOf, object, oneOf, orNull, ref } from './schema';

export const NAME: Schema = { type: 'string', minLength: 1, maxLength: MAX_NAME_CHARS };
export const POLICY = oneOf('allow', 'confirm', 'review', 'deny');
const SKILL_STATUS = oneOf('success', 'failed', 'unknown');
export const OPEN_STATES = ['working', 'paused', 'awaiting_approval'];

const EVENT_TYPES = ['message', ...CONTROL_TYPES, 'delivered'];
const CALLS = listOf(object({ call_id: STRING, skill_id: STRING, arguments: ANY_OBJECT }));

const APPROVAL: Fields = {
  approval_id: STRING,
  turn_id: STRING,
  speaker: about('Who asked, and so who may confirm.'),
  skill_id: STRING,
  arguments: about('Exactly what would run.', ANY_OBJECT),
  policy: about('Only an admin key answers a `review`.', oneOf('confirm', 'review')),
  expires_at: TIME,
  state: oneOf('pending', 'granted', 'denied', 'expired', 'void'),
};

function event(type: string, required: Fields, optional: Fields = {}): Schema {
  const conversation_id = about('On /v1/events only.');
  return object(
    { type: oneOf(type), cursor: COUNT, at: TIME, ...required },
    { ...optional, conversation_id },
  );
}

const EVENTS: Fields = {
  MessageEvent: event(
    'message',
    { id: STRING, speaker: STRING, text: STRING },
    { speaker_name: STRING, reply_to: STRING, attachments: listOf(ANY_OBJECT) },
  ),
  ReceiptEvent: event('receipt', { receipt: ref('Receipt') }),
  BubbleEvent: event('bubble', {
    bubble_id: STRING,
    turn_id: orNull(STRING),
    text: about('To be shown now.'),
    kind: about(
      'A reaction, part of the answer, or a question, report or reminder.',
      oneOf('reflex', 'reply', 'notice'),
    ),
  }),
  TurnEvent: event(
    'turn',
    {
      turn_id: STRING,
      message_ids: listOf(STRING),
      state: oneOf(...OPEN_STATES, 'completed', 'cancelled', 'failed'),
    },
    {
      cause: about('Of a turn that failed.', oneOf(...FAILURE_CAUSES)),
      outcome: about(
        'Of a turn that was stopped.',
        object({ done: CALLS, prevented: CALLS, unknown: CALLS }),
      ),
      usage: about(
        'Of a turn that has ended. Tokens are there as far as the model server reports them.',
        object(
          { model_calls: COUNT },
          { input_tokens: COUNT, cached_input_tokens: COUNT, output_tokens: COUNT },
        ),
      ),
    },
  ),
  SkillEvent: event(
    'skill',
    { turn_id: STRING, call_id: STRING, skill_id: STRING, status: SKILL_STATUS, summary: STRING },
    { details: ANY_OBJECT },
  ),
  ApprovalEvent: event('approval', APPROVAL),
  ReflectionEvent: event('reflection', { text: STRING }, { source: oneOf('peer') }),
};

/** The schemas that have names. */
export const SHAPES: Fields = {
  NewEvent: closedObject(
    {},
    {
      type: about('`message` by default.', oneOf(...EVENT_TYPES)),
      text: about('Required for a message: not blank, and at most MAX_TEXT_CHARS.'),
      speaker: about('Who it is, for rights. `guest` for a message with none.', NAME),
      speaker_name: about('What to call them.', NAME),
      id: about('A repeat of an id does nothing, and gets the first answer.', NAME),
      seq: about("An event is stale unless this is higher than its speaker's last.", {
        type: 'integer',
        minimum: 1,
      }),
      group: about('Remembered for the conversation, as are the next two.', BOOLEAN),
      timezone: about('An IANA zone.'),
      language: about('A BCP 47 tag.'),
      pace: about("How this turn's bubbles are released. `timed` by default.", oneOf(...PACES)),
      bubble_id: about('Required for `delivered`.', NAME),
    },
  ),
  Acknowledgement: object({
    receipt: ref('Receipt'),
    reflex: about(
      'What to show at once. It is in the log too.',
      orNull(object({ bubble_id: STRING, text: STRING })),
    ),
    cursor: about('Read `after` this to see the event and all that follows.', COUNT),
    turn_id: about('The turn that the event started, joined or controlled.', orNull(STRING)),
  }),
  Receipt: object({
    sequence: COUNT,
    event: oneOf(...EVENT_TYPES, 'timer'),
    read_as: about("What it was taken for, in the conversation's state.", oneOf(...EVENT_TYPES, 'filler')),
    disposition: oneOf('accepted', 'coalesced', 'stale', 'overflow'),
    actions: listOf(
      oneOf(
        'acknowledge',
        'backchannel',
        'pause_output',
        'resume_output',
        'request_cancel',
        'forward_to_reasoner',
      ),
    ),
    queued: about('Messages that the reasoner has yet to take.', COUNT),
    cancelled_work_units: about('Model and skill calls that this event cut off.', COUNT),
    authority: about('The reflex lane can never use a tool.', oneOf('none')),
  }),
  LogEvent: { anyOf: Object.keys(EVENTS).map(ref) },
  ...EVENTS,
  Approval: object(APPROVAL),
  AuditEntry: object(
    { position: COUNT, kind: oneOf('grant', 'refusal', 'outcome', 'erasure', 'unreadable'), hash: STRING },
    {
      at: TIME,
      conversation_id: STRING,
      turn_id: orNull(STRING),
      speaker: orNull(STRING),
      call_id: STRING,
      skill_id: STRING,
      arguments_hash: about('The arguments themselves go when their conversation is erased.'),
      policy: POLICY,
      approval_id: STRING,
      approved_by: STRING,
      reason: about('Of a refusal.'),
      status: about('Of an outcome.', SKILL_STATUS),
    },
  ),
  Problem: object(
    { type: STRING, title: STRING, status: COUNT, detail: about('Names the field or the limit.') },
    {
      errors: about('With 400.', listOf(object({ field: STRING, detail: STRING }))),
      receipt: about('For an event that was stale or overflowed.', ref('Receipt')),
    },
  ),
};
