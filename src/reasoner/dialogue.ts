import type { ChatMessage } from '../llm/chat-model';
import type { Brief, HistoryEntry } from './deliberation';

const CANCELLED = '[They cancelled this. Do not act on it unless they ask again.]';
/** Some servers take a closing assistant message as text to continue, and others refuse it. */
const CARRY_ON: ChatMessage = { role: 'user', text: '[Carry on with the request above.]' };

/** The history as chat messages. The planner sees skill calls; the Response Agent does not. */
export function dialogue({ history, situation }: Brief, reader: 'planner' | 'response_agent'): ChatMessage[] {
  const messages: ChatMessage[] = [];
  for (const entry of history) {
    if (entry.kind === 'bubble' && !entry.heard) continue;
    if (entry.kind === 'calls' && reader !== 'planner') continue;
    const [last, next] = [messages.at(-1), render(entry, situation.group)];
    // The bubbles of one answer were written as one text, and the model should go on writing that way.
    if (last?.role === 'assistant' && next.role === 'assistant') {
      messages[messages.length - 1] = { role: 'assistant', text: `${last.text}\n\n${next.text}` };
    } else {
      messages.push(next);
    }
  }
  return messages.at(-1)?.role === 'assistant' ? [...messages, CARRY_ON] : messages;
}

function render(entry: HistoryEntry, group: boolean): ChatMessage {
  switch (entry.kind) {
    case 'message': {
      const text = group ? `${entry.name}: ${entry.text}` : entry.text;
      return { role: 'user', text: entry.cancelled ? `${text}\n${CANCELLED}` : text };
    }
    case 'bubble':
      return { role: 'assistant', text: entry.text };
    case 'calls':
      return {
        role: 'calls',
        calls: entry.calls.map(({ wire, result }) => ({ ...wire, result: JSON.stringify(result) })),
      };
  }
}
