import type { ChatCompletionMessageParam, ChatCompletionTool } from 'openai/resources/chat/completions';
import type { ChatMessage, ChatRequest, ToolCall } from './chat-model';
import { holdsObject } from './json';
import type { WireCall } from './streamed-calls';
import { ToolNames } from './tool-names';

/** A request in the form that the strictest server takes, and the way back from its names to ours. */
export class WireRequest {
  readonly messages: ChatCompletionMessageParam[];
  /** Absent when there are none: an empty list is a 400. */
  readonly tools: ChatCompletionTool[] | undefined;
  private readonly names: ToolNames;
  private readonly callIds = new Set<string>();

  constructor({ messages, tools = [] }: ChatRequest) {
    this.names = new ToolNames(tools.map(({ id }) => id));
    const offered = tools.map(({ id, description, parameters }) => ({
      type: 'function' as const,
      function: { name: this.names.nameOf(id), description: description.toWellFormed(), parameters },
    }));
    this.tools = offered.length > 0 ? offered : undefined;
    this.messages = messages.flatMap((message) => this.encode(message));
  }

  decode({ id, name, arguments: args, extra }: WireCall): ToolCall {
    return {
      id: this.claimId(id),
      toolId: this.names.idOf(name),
      arguments: args.trim() === '' ? '{}' : args,
      ...(Object.keys(extra).length > 0 && { extra }),
    };
  }

  /** Text is made well formed because half an emoji is invalid JSON to some servers. */
  private encode(message: ChatMessage): ChatCompletionMessageParam[] {
    if (message.role !== 'calls') return [{ role: message.role, content: message.text.toWellFormed() }];
    if (message.calls.length === 0) return [];
    const calls = message.calls.map((call) => ({ ...call, id: this.claimId(call.id) }));
    const asked = calls.map(({ id, toolId, arguments: args, extra }) => ({
      ...extra,
      id,
      type: 'function' as const,
      // Some servers parse old arguments, and refuse the whole request over broken ones.
      function: {
        name: this.names.nameOf(toolId),
        arguments: holdsObject(args) ? args.toWellFormed() : '{}',
      },
    }));
    const results = calls.map(({ id, result }) => ({
      role: 'tool' as const,
      tool_call_id: id,
      content: result.toWellFormed(),
    }));
    return [{ role: 'assistant', content: null, tool_calls: asked }, ...results];
  }

  /** The id itself if it is free. One that we make has nine letters and digits, which some servers demand. */
  private claimId(wanted: string): string {
    let id = wanted;
    for (let count = this.callIds.size + 1; id === '' || this.callIds.has(id); count++) {
      id = `call${String(count).padStart(5, '0')}`;
    }
    this.callIds.add(id);
    return id;
  }
}
