import { HOUSEHOLD_VALUES, REFLECTION_PROMPT } from '../../config/reflection';
import type { Settings } from '../../config/settings';
import type { Recent } from '../broker/log-tail';
import type { ChatMessage } from '../llm/chat-model';

const MAX_WINDOW_LINES = 20;
const MAX_WINDOW_CHARS = 8000;
const MAX_LINE_CHARS = 2000;

/** Reflex bubbles are among the events read, and there is at most about one for each line. */
export const EVENTS_FOR_A_WINDOW = 2 * MAX_WINDOW_LINES;

/**
 * @param said newest first.
 * @param agentName the speaker that our bubbles are given.
 */
export function reflectionPrompt(
  { agent, broker }: Settings,
  agentName: string,
  said: readonly Recent<'message' | 'bubble'>[],
): ChatMessage[] {
  const lines: string[] = [];
  let chars = 0;
  for (const event of said) {
    if (event.type === 'bubble' && event.kind === 'reflex') continue;
    const speaker = event.type === 'bubble' ? agentName : (event.speaker_name ?? event.speaker);
    // As JSON, so that no text can pass for another speaker's line.
    const line = JSON.stringify({ speaker, text: clip(event.text, MAX_LINE_CHARS) });
    chars += line.length;
    if (lines.length >= MAX_WINDOW_LINES || (lines.length > 0 && chars > MAX_WINDOW_CHARS)) break;
    lines.unshift(line);
  }
  const values = (agent.values ?? HOUSEHOLD_VALUES).map((value) => `- ${value}`);
  const system = [
    broker.prompt ?? REFLECTION_PROMPT,
    ['The values:', ...values].join('\n'),
    `The agent is the speaker ${JSON.stringify(agentName)}.`,
  ];
  return [
    { role: 'system', text: system.join('\n\n') },
    { role: 'user', text: ['The dialogue, oldest line first:', ...lines].join('\n') },
  ];
}

export function clip(text: string, maxChars: number): string {
  return text.length > maxChars ? `${text.slice(0, maxChars - 1).replace(/\p{Surrogate}$/u, '')}…` : text;
}
