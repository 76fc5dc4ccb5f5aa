import { HOUSEHOLD_VALUES, REFLECTION_PROMPT } from '../../config/reflection';
import type { Settings } from '../../config/settings';
import type { Recent } from '../conversation/log/log-tail';
import type { ChatMessage } from '../llm/chat-model';
import { sum } from '../llm/tokens';
import type { SkillsRegistry } from '../skills/skills-registry';

const MAX_WINDOW_LINES = 40;
const MAX_WINDOW_CHARS = 12_000;
const MAX_LINE_CHARS = 2000;

/** Allows for reflex bubbles, which are read and then skipped: about one for each line. */
export const EVENTS_FOR_A_WINDOW = 2 * MAX_WINDOW_LINES + 2;
export const WINDOW_EVENTS = ['message', 'bubble', 'skill'] as const;

type WindowEvent = Recent<(typeof WINDOW_EVENTS)[number]>;

/**
 * A window that is full is cut to half, and then grows from the same start, which keeps it in the prompt cache.
 * @param events newest first.
 * @param agentName the speaker that our bubbles are given.
 * @param from the cursor at which the conversation's last window started.
 */
export function reflectionPrompt(
  settings: Settings,
  skills: SkillsRegistry,
  agentName: string,
  events: readonly WindowEvent[],
  from: number,
): { messages: ChatMessage[]; from: number } {
  const lines = events
    .filter((event) => event.cursor >= from && !(event.type === 'bubble' && event.kind === 'reflex'))
    // As JSON, so that no text can pass for another speaker's line.
    .map((event) => ({ cursor: event.cursor, text: JSON.stringify(lineOf(event, agentName, skills)) }))
    .reverse();
  const over = (share: number): boolean =>
    lines.length > share * MAX_WINDOW_LINES ||
    sum(lines.map(({ text }) => text.length)) > share * MAX_WINDOW_CHARS;
  if (over(1)) while (lines.length > 1 && over(0.5)) lines.shift();

  const values = (settings.agent.values ?? HOUSEHOLD_VALUES).map((value) => `- ${value}`);
  const system = [
    settings.broker.prompt ?? REFLECTION_PROMPT,
    ['The values:', ...values].join('\n'),
    `The agent is the speaker ${JSON.stringify(agentName)}.`,
  ];
  const dialogue = ['The dialogue, oldest line first:', ...lines.map(({ text }) => text)];
  return {
    messages: [
      { role: 'system', text: system.join('\n\n') },
      { role: 'user', text: dialogue.join('\n') },
    ],
    from: lines[0]?.cursor ?? from,
  };
}

function lineOf(event: WindowEvent, agentName: string, skills: SkillsRegistry): object {
  if (event.type === 'bubble' && event.author)
    return { speaker: event.author, role: 'staff', text: clip(event.text, MAX_LINE_CHARS) };
  if (event.type !== 'skill') {
    const speaker = event.type === 'bubble' ? agentName : (event.speaker_name ?? event.speaker);
    return { speaker, text: clip(event.text, MAX_LINE_CHARS) };
  }
  // A reflection goes to the Response Agent, which must learn nothing of a hidden skill, or of another's memories.
  if (!skills.includesInResponseAgent(event.skill_id) || skills.get(event.skill_id)?.keepsMemories)
    return { speaker: agentName, did: 'something private', status: event.status };
  return {
    speaker: agentName,
    did: event.skill_id,
    status: event.status,
    result: clip(event.summary, MAX_LINE_CHARS),
  };
}

export function clip(text: string, maxChars: number): string {
  return text.length > maxChars ? `${text.slice(0, maxChars - 1).replace(/\p{Surrogate}$/u, '')}…` : text;
}
