// The JSON of `/v1`. A newer server may add event types, fields and values: ignore those you do not know.

type Json = Readonly<Record<string, unknown>>;
type Control = 'interrupt' | 'backchannel' | 'pause' | 'resume' | 'cancel';
type OpenTurnState = 'working' | 'paused' | 'awaiting_approval';

type Attachment = Readonly<{ kind: 'image' | 'audio' | 'video' | 'file'; name?: string }>;

/** An event to post. */
export type NewEvent = {
  /** Posting an id again does nothing more. The client makes one up if there is none. */
  readonly id?: string;
  readonly speaker?: string;
  readonly seq?: number;
  readonly group?: boolean;
  readonly timezone?: string;
  readonly language?: string;
  readonly profile?: string;
  readonly speed?: 'fast' | 'normal' | 'slow';
} & (
  | {
      readonly type?: 'message';
      /** It may be empty if there is an attachment. */
      readonly text: string;
      /** The text that this message quotes. */
      readonly reply_to?: string;
      readonly attachments?: readonly Attachment[];
      readonly speaker_name?: string;
      readonly pace?: 'timed' | 'none' | 'single' | 'delivered';
    }
  | { readonly type: 'delivered'; readonly bubble_id: string }
  | { readonly type: Control }
);

export interface Receipt {
  readonly sequence: number;
  readonly event: 'message' | Control | 'delivered' | 'timer';
  /** How the event was interpreted, given the conversation's state. */
  readonly read_as: 'message' | Control | 'delivered' | 'filler';
  readonly disposition: 'accepted' | 'coalesced' | 'stale' | 'overflow';
  readonly actions: readonly (
    | 'acknowledge'
    | 'backchannel'
    | 'pause_output'
    | 'resume_output'
    | 'request_cancel'
    | 'forward_to_reasoner'
  )[];
  readonly queued: number;
  readonly cancelled_work_units: number;
  readonly authority: 'none';
}

/** The reflex lane's answer to a post. */
export interface Acknowledgement {
  readonly receipt: Receipt;
  /** The same bubble is in the log, under the same id. */
  readonly reflex: { readonly bubble_id: string; readonly text: string } | null;
  /** Reading after this shows the event and all that follows. */
  readonly cursor: number;
  readonly turn_id: string | null;
}

export interface Approval {
  readonly approval_id: string;
  readonly turn_id: string;
  readonly speaker: string;
  readonly skill_id: string;
  readonly arguments: Json;
  /** Who may approve: the speaker, or only an admin key. */
  readonly policy: 'confirm' | 'review';
  /** The rule that asks for it, or `VALUES_CHECK`. */
  readonly rule?: string;
  /** If it changes, the approval is logged again. */
  readonly expires_at: string;
  readonly answered_by?: string;
  readonly reason?: string;
  readonly state: 'pending' | 'granted' | 'denied' | 'expired' | 'void';
}

export interface ApprovalAnswer {
  readonly approve: boolean;
  /** Who asked; or for a review, the member of staff. */
  readonly speaker?: string;
  readonly reason?: string;
}

export interface ApprovalPage {
  readonly approvals: readonly (Approval & Readonly<{ conversation_id: string; asked_at: string }>)[];
  /** The next page's `after`. */
  readonly cursor: number;
}

export interface BubbleOptions {
  /** The member of staff who wrote it. With none, the agent says it. */
  readonly author?: string;
  /** An idempotency key: a repeat sends nothing. */
  readonly id?: string;
}

interface Call {
  readonly call_id: string;
  readonly skill_id: string;
  readonly arguments: Json;
}

/** An event in a conversation's log. `conversation_id` is there when reading all conversations. */
export type LogEvent = { readonly cursor: number; readonly at: string; readonly conversation_id?: string } & (
  | Readonly<{
      type: 'message';
      id: string;
      speaker: string;
      speaker_name?: string;
      text: string;
      reply_to?: string;
      attachments?: readonly Attachment[];
    }>
  | Readonly<{ type: 'receipt'; receipt: Receipt }>
  | Readonly<{
      type: 'bubble';
      bubble_id: string;
      turn_id: string | null;
      text: string;
      kind: 'reflex' | 'reply' | 'notice';
      /** The member of staff who wrote it. */
      author?: string;
      /** Set on a notice that reports which skill calls ran. */
      report?: true;
    }>
  | Readonly<{
      type: 'turn';
      turn_id: string;
      message_ids: readonly string[];
      state: OpenTurnState | 'completed' | 'cancelled' | 'failed';
      /** Why it failed. */
      cause?:
        | 'model_unreachable'
        | 'model_failed'
        | 'no_answer'
        | 'too_many_steps'
        | 'timeout'
        | 'outage'
        | 'too_many_recoveries'
        | 'damaged_state'
        | 'fault';
      outcome?: Readonly<Record<'done' | 'prevented' | 'unknown', readonly Call[]>>;
      /** On the closing event. Tokens are there as far as the model server reports them. */
      usage?: Readonly<{
        model_calls: number;
        input_tokens?: number;
        cached_input_tokens?: number;
        output_tokens?: number;
      }>;
    }>
  | Readonly<{
      type: 'skill';
      turn_id: string;
      call_id: string;
      skill_id: string;
      status: 'success' | 'failed' | 'unknown';
      summary: string;
      details?: Json;
      /** It ran on a prediction, before the planner was asked. */
      ahead?: true;
    }>
  | (Readonly<{ type: 'approval' }> & Approval)
  | Readonly<{
      type: 'values_check';
      turn_id: string;
      call_id: string;
      skill_id: string;
      verdict: 'clear' | 'against' | 'unclear';
      values: readonly string[];
    }>
  | Readonly<{ type: 'handover'; to: 'agent' | 'staff' }>
  | Readonly<{ type: 'reflection'; text: string; source?: 'peer' }>
);

export interface EventPage {
  readonly events: readonly LogEvent[];
  /** The next page's `after`. */
  readonly cursor: number;
}

export interface ConversationView {
  readonly id: string;
  readonly state: OpenTurnState | 'idle';
  readonly handled_by: 'agent' | 'staff';
  readonly group: boolean;
  readonly timezone: string;
  readonly language: string;
  readonly profile: string | null;
  /** Diagnostic: its shape may change. */
  readonly handoff: unknown;
  readonly pending_approval: Approval | null;
}

export interface BrowserToken {
  readonly token: string;
  readonly expires_at: string;
}

export interface MemoryPage {
  readonly memories: readonly {
    readonly fact: string;
    readonly conversation_id: string;
    /** It was said in a group. */
    readonly group: boolean;
    readonly created_at: string;
  }[];
  readonly cursor?: number;
}

export interface ConversationPage {
  readonly conversations: readonly Readonly<{ id: string; busy: boolean; updated_at: string }>[];
  readonly cursor: string | null;
}

export interface SkillView {
  readonly id: string;
  readonly description: string;
  readonly source: string;
  readonly effect: 'read' | 'write';
  readonly policy: 'allow' | 'confirm' | 'review' | 'deny';
  readonly open_to_guests: boolean;
  readonly includes_in_response_agent: boolean;
  /** JSON Schema. */
  readonly parameters: Json;
}

/** Each kind has further fields. */
type AuditEntry = Json &
  Readonly<{ position: number; hash: string }> &
  (
    | Readonly<{ kind: 'grant' | 'refusal' | 'outcome' | 'erasure'; at: string; conversation_id: string }>
    | Readonly<{ kind: 'unreadable' }>
  );

export interface AuditPage {
  readonly entries: readonly AuditEntry[];
  readonly cursor: number;
}

export type AuditVerdict =
  | Readonly<{ valid: true; entries: number; head: string }>
  | Readonly<{ valid: false; entries: number; first_bad_entry: number; reason: string }>;

/** An RFC 9457 error body. */
export interface Problem {
  readonly title: string;
  readonly status: number;
  readonly detail: string;
  /** With 400. */
  readonly errors?: readonly Readonly<{ field: string; detail: string }>[];
  /** With an event that was stale (409) or overflowed the queue (429). */
  readonly receipt?: Receipt;
}

/** The answer to `POST /edge/message`. */
export interface EdgeResponse {
  readonly should_respond: boolean;
  readonly reflex_message?: string | null;
  readonly burst_messages?: readonly string[] | null;
  readonly burst_delay_ms?: number | null;
  readonly reply_bubbles?: readonly string[] | null;
  readonly reply_text?: string | null;
}
