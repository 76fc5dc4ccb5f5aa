export type SkillArguments = Readonly<Record<string, unknown>>;

export type Policy = 'allow' | 'confirm' | 'review' | 'deny';

/** Who reads the answer. `several` is a conversation with other speakers in it that is not marked as a group. */
export type Audience = 'alone' | 'several' | 'group';

/** Who is asking, with their time zone and language. */
export interface SkillContext {
  readonly conversationId: string;
  /** Check rights against this. The arguments are written by the model. */
  readonly speaker: string;
  /** In a group, what to call the speaker, if they have a name. */
  readonly speakerName?: string;
  readonly audience?: Audience;
  /** The speaker is in `OWNERS`, or that is unset and they have had no browser token for this conversation. */
  readonly trusted?: boolean;
  /** An idempotency key. It is a new UUID, except that a retry of a write whose outcome is unknown reuses the first. */
  readonly callId: string;
  /** An IANA zone. */
  readonly timezone: string;
  /** A BCP 47 tag. */
  readonly language: string;
  /** Aborts on a cancel or at the deadline. A skill that gives up because of it throws. */
  readonly signal: AbortSignal;
  /** Restarts `SKILL_TIMEOUT_MS` for a long call, for up to 30 minutes in all and within `TURN_TIMEOUT_MS`. */
  readonly progress: () => void;
}

export interface SkillResult {
  /** `unknown` means that the effect may or may not have happened. */
  readonly status: 'success' | 'failed' | 'unknown';
  /** A short, factual sentence. With no model it is the answer. It is cut at 40,000 characters. */
  readonly summary: string;
  /** JSON data. It is cut at 40,000 characters, at 32 levels and where it is circular, and each cut is marked. */
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- with `unknown`, no interface or class would fit
  readonly details?: Readonly<Record<string, any>>;
}

export interface Summary extends SkillResult {
  readonly skillId: string;
}

export interface SkillDefinition {
  readonly id: string;
  /** For the planner. */
  readonly description: string;
  /** JSON Schema. Arguments that fail it never reach `run`. */
  readonly parameters: Readonly<Record<string, unknown>>;
  readonly effect: 'read' | 'write';
  readonly defaultPolicy: Policy;
  /** It keeps things for later, as a list does, so a conversation that lasts one turn is not offered it. */
  readonly needsLastingConversation?: boolean;
}

export interface Skill<Arguments = SkillArguments> extends SkillDefinition {
  /** `false` keeps its summaries from the Response Agent, as `SKILLS_HIDDEN` does. */
  readonly includesInResponseAgent?: boolean;

  /**
   * The action as a verb phrase with every argument in it, such as `add "figs" to the shopping list`, for
   * approval questions and cancel reports. Without it, the id and the arguments are spelled out.
   * @param language the person's BCP 47 tag. The phrase goes where that language has an infinitive.
   */
  describe?(args: Arguments, language?: string): string;

  /** The keys of a result's `details` that the models are shown. Without it, all. Events always have them all. */
  readonly detailsForModels?: readonly string[];

  /**
   * For a read: the arguments, if this message surely asks for it. The read then runs before the planner is asked.
   * It sees most messages, so it must be quick and synchronous. A throw or invalid arguments predict nothing.
   */
  predict?(text: string): Arguments | null | undefined;

  /**
   * Expected failures are `failed` results. A write that throws is `unknown`, and a read that throws is `failed`.
   * Only Authority calls this.
   */
  run(args: Arguments, context: SkillContext): Promise<SkillResult>;
}

/** A call as a planner asks for it. */
export interface SkillRequest {
  readonly skillId: string;
  readonly arguments: SkillArguments;
  /** The conversation has had a browser token, so descriptions leave out a reviewed or hidden call's arguments. */
  readonly discreet?: boolean;
  /** The call's policy is `review`. */
  reviewed?: boolean;
}

/** The internal skill by which a planner asks the person for a missing detail: `{ question: string }`. */
export const ASK_SKILL_ID = 'conversation.ask';

/** The internal skill by which a planner takes back a request that waits for a review: `{ request: string }`. */
export const WITHDRAW_SKILL_ID = 'conversation.withdraw_request';

export const HAND_OVER_SKILL_ID = 'conversation.hand_over';
