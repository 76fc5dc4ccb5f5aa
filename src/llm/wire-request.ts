import type {
  ChatCompletionCreateParamsStreaming as Body,
  ChatCompletionMessageParam as Message,
  ChatCompletionTool,
} from 'openai/resources/chat/completions';
import type { ChatMessage, ToolCall } from './chat-model';
import type { Prompt } from './fit-prompt';
import { holdsObject } from './json';
import type { Quirk } from './quirks';
import type { ServedModel } from './served-model';
import type { Reply } from './streamed-reply';
import { ToolNames } from './tool-names';

type Round = Extract<ChatMessage, { role: 'calls' }>['calls'];

const [OPEN_NOTES, CLOSE_NOTES] = ['<notes>\n', '\n</notes>'];
const NO_REPLY = '(no reply)';
const GO_ON = `${OPEN_NOTES}Go on.${CLOSE_NOTES}`;
/** What Gemini takes in place of a signature. */
const UNSIGNED = { extra_content: { google: { thought_signature: 'skip_thought_signature_validator' } } };
const SHORT_ID = /^[A-Za-z0-9]{9}$/;
/** How models write a call when the server has no parser for their syntax. */
const CALL_SYNTAX =
  /<\|?(?:tool_?call|function[=_ ]|python_tag)|\[TOOL_CALLS\]|```tool_(?:code|call)|tool▁call|commentary to=/i;

/** A prompt in the form that its server takes, and the way back from its names to ours. */
export class WireRequest {
  readonly body: Body;
  /** Absent when there are none: an empty list is a 400. */
  readonly tools: ChatCompletionTool[] | undefined;
  private readonly messages: Message[] = [];
  private readonly names: ToolNames;
  private readonly callIds = new Set<string>();

  constructor(
    readonly prompt: Prompt,
    readonly model: ServedModel,
    outputTokens: number,
    private readonly quirks: ReadonlySet<Quirk> = model.quirks,
  ) {
    this.names = new ToolNames(prompt.tools.map(({ id }) => id));
    const offered = prompt.tools.map(({ id, description, parameters }) => ({
      type: 'function' as const,
      function: { name: this.names.nameOf(id), description: description.toWellFormed(), parameters },
    }));
    this.tools = offered.length > 0 ? offered : undefined;
    for (const message of prompt.messages) {
      if (message.role !== 'calls') this.addText(message.role, message.text.toWellFormed());
      else if (quirks.has('one_call_a_message')) for (const call of message.calls) this.addRound([call]);
      else if (message.calls.length > 0) this.addRound(message.calls);
    }
    const fields = model.fields.limitedTo(outputTokens);
    this.body = { model: model.name, messages: this.messages, tools: this.tools, stream: true, ...fields };
  }

  decode({ calls, reasoning }: Reply): ToolCall[] {
    return calls.map(({ id, name, arguments: args, extra }, index) => ({
      id: this.claimId(id),
      toolId: this.names.idOf(name),
      arguments: args.trim() === '' ? '{}' : args,
      ...(Object.keys(extra).length > 0 && { extra }),
      ...(index === 0 && reasoning && { reasoning: { source: this.model.source, fields: reasoning } }),
    }));
  }

  /** Whether a reply that calls nothing has a call in its text. */
  holdsCall(text: string): boolean {
    if (!this.tools) return false;
    const names = this.prompt.tools.flatMap(({ id }) => [this.names.nameOf(id), id.replace(/\W/g, '\\$&')]);
    const name = `(?:functions\\.)?(?:${names.join('|')})`;
    const called = `(?:name|tool|function|action)["']?\\s{0,9}[:=]\\s{0,9}["']?${name}\\b|\\b${name}["'\`]?(?:\\(|[:\\s]{0,9}\\{)`;
    return CALL_SYNTAX.test(text) || new RegExp(called, 'i').test(text);
  }

  /** Text is made well formed before this, because half an emoji is invalid JSON to some servers. */
  private addText(role: 'system' | 'user' | 'assistant' | 'note', text: string): void {
    if (role === 'system') {
      this.messages.push({ role: this.quirks.has('no_system_role') ? 'user' : role, content: text });
    } else if (role === 'assistant') {
      const last = this.messages.at(-1)?.role;
      if (this.quirks.has('roles_alternate') && last !== 'user' && last !== 'tool') this.addUser(GO_ON);
      this.messages.push({ role, content: text });
    } else {
      const safe = withoutNotesTag(text);
      this.addUser(role === 'note' ? OPEN_NOTES + safe + CLOSE_NOTES : safe, role === 'note');
    }
  }

  /** A real conversation does not alternate: people send two texts in a row, or stop a turn before its answer. */
  private addUser(content: string, isNote = false): void {
    const last = this.messages.at(-1);
    const strict = this.quirks.has('roles_alternate');
    if (last?.role === 'user' && typeof last.content === 'string' && (isNote || strict)) {
      const joined = isNote && last.content.endsWith(CLOSE_NOTES);
      last.content = joined
        ? `${last.content.slice(0, -CLOSE_NOTES.length)}\n${content.slice(OPEN_NOTES.length)}`
        : `${last.content}\n\n${content}`;
      return;
    }
    if (strict && last?.role === 'tool') this.messages.push({ role: 'assistant', content: NO_REPLY });
    this.messages.push({ role: 'user', content });
  }

  private addRound(round: Round): void {
    // Gemini takes a call only straight after a user's message or a result.
    const last = this.messages.at(-1)?.role;
    if (last !== 'user' && last !== 'tool') this.addUser(GO_ON);

    const extras = !this.quirks.has('no_extra_fields');
    const calls = round.map((call) => ({ ...call, id: this.claimId(call.id) }));
    const reasoning = round[0]?.reasoning;
    this.messages.push({
      ...(this.quirks.has('reasoning_with_every_call') && { reasoning_content: '' }),
      ...(extras && reasoning?.source === this.model.source && reasoning.fields),
      role: 'assistant',
      content: null,
      tool_calls: calls.map(({ id, toolId, arguments: args, extra }, index) => ({
        ...(index === 0 && this.quirks.has('signed_calls') && UNSIGNED),
        ...(extras && extra),
        id,
        type: 'function',
        // Some servers parse old arguments, and refuse the whole request over broken ones.
        function: {
          name: this.names.nameOf(toolId),
          arguments: holdsObject(args) ? args.toWellFormed() : '{}',
        },
      })),
    });
    for (const { id, result } of calls) {
      this.messages.push({ role: 'tool', tool_call_id: id, content: withoutNotesTag(result.toWellFormed()) });
    }
  }

  /** The id itself if it is free, and the server takes it. One that we make has nine letters and digits. */
  private claimId(wanted: string): string {
    let id = this.quirks.has('short_call_ids') && !SHORT_ID.test(wanted) ? '' : wanted;
    for (let count = this.callIds.size + 1; id === '' || this.callIds.has(id); count++) {
      id = `call${String(count).padStart(5, '0')}`;
    }
    this.callIds.add(id);
    return id;
  }
}

function withoutNotesTag(text: string): string {
  return text.includes('<') ? text.replace(/<(?=[\s/]{0,9}notes\b)/gi, '‹') : text;
}
