import type { ChatMessage, ToolCall } from '../../llm/chat-model';
import { shorten } from '../../runtime/shorten';
import { counted } from '../printer';
import type { Exchange } from '../recording-model';

const MAX_TEXT_CHARS = 1000;
/** The system prompt is long, and the same in every scenario. */
const MAX_SYSTEM_CHARS = 80;

/** What was sent in each model call, and what came back. Messages that an earlier call showed are left out. */
export function transcript(exchanges: readonly Exchange[]): string[] {
  const shown = new Map<string, string[]>();
  return exchanges.flatMap(({ request: { purpose, messages, tools = [] }, result }) => {
    const lines = messages.flatMap(messageRows);
    const before = shown.get(purpose) ?? [];
    const firstNew = lines.findIndex((line, at) => line !== before[at]);
    shown.set(purpose, lines);
    const who =
      purpose === 'plan' ? `the planner, with ${counted(tools.length, 'tool')}` : 'the Response Agent';
    return [
      `Sent to ${who}:`,
      ...(firstNew === 0 ? [] : ['  (as before)']),
      ...(firstNew < 0 ? [] : lines.slice(firstNew)),
      'Came back:',
      ...resultRows(result),
    ];
  });
}

function messageRows(message: ChatMessage): string[] {
  if (message.role === 'calls')
    return message.calls.flatMap((call) => [callRow(call), row('result', call.result)]);
  return [row(message.role, message.text, message.role === 'system' ? MAX_SYSTEM_CHARS : MAX_TEXT_CHARS)];
}

function resultRows(result: Exchange['result']): string[] {
  if (result.kind === 'failed') return [row('error', result.cause)];
  const text = result.text || result.calls.length === 0 ? [row('text', result.text)] : [];
  return [...text, ...result.calls.map(callRow)];
}

const callRow = (call: ToolCall): string => row('call', `${call.toolId} ${call.arguments}`);

function row(label: string, text: string, maxChars = MAX_TEXT_CHARS): string {
  return `  ${label.padEnd(10)}${shorten(text, maxChars).replace(/\s*\n\s*/g, ' ⏎ ')}`;
}
