/**
 * The rules that some servers and chat templates have for a request's form, each with the words in which they
 * refuse one that breaks it. `WireRequest` keeps those that a model has been seen to have.
 */
const QUIRKS = {
  /** Mistral's and Gemma's templates. */
  roles_alternate: /roles must alternate|unexpected role|expected last role/i,
  /** Mistral's templates. */
  short_call_ids: /tool.call.ids?\b.*(?:length|alphanumeric|too long)|tool_calls\[\d+\]\.id/is,
  /** Llama 3.1's template, for old calls too. */
  one_call_a_message: /single tool.call|one tool.call|parallel tool.calls? (?:is|are) not/i,
  no_system_role: /system role (?:is )?not supported|developer instruction is not enabled/i,
  /** DeepSeek, when it is thinking, even for calls that it did not make. */
  reasoning_with_every_call:
    /missing.{0,20}reasoning_content|reasoning_content.{0,60}(?:missing|must be passed)/i,
  /** Gemini 3, for a call that it did not make itself. */
  signed_calls: /missing a thought.?signature/i,
  /** A server that refuses the fields that it, or the one before it, added to a call. */
  no_extra_fields:
    /^(?=.*(?:reasoning_(?:content|details)|extra_content))(?=.*(?:not permitted|unsupported|unknown|unrecognized))/is,
} as const;

export type Quirk = keyof typeof QUIRKS;

/** Rules that do no harm on a server that does not have them. */
export const HARMLESS_QUIRKS: readonly Quirk[] = ['roles_alternate', 'short_call_ids', 'one_call_a_message'];

export function quirksNamedIn(complaint: string): Quirk[] {
  return (Object.keys(QUIRKS) as Quirk[]).filter((quirk) => QUIRKS[quirk].test(complaint));
}
