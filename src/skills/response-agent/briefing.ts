import type { AgentSettings } from '../../../config/settings/agent';

/** What both the planner and the Response Agent are told about the turn. */
export interface Situation {
  readonly speakerName: string;
  readonly group: boolean;
  readonly localTime: string;
  /** The turn's messages, oldest first. */
  readonly request: readonly string[];
  /** Bubbles of an earlier answer that a new message overtook. */
  readonly withdrawn: readonly string[];
  readonly reflections: readonly string[];
}

/** Whatever came from a person, a tool or a model is quoted as JSON, so that it cannot pass for a heading. */
export function quoted(heading: string, items: readonly unknown[]): string[] {
  return items.length > 0 ? [[heading, ...items.map((item) => JSON.stringify(item))].join('\n')] : [];
}

/** Paragraphs for a system prompt. Those that never change come first, for the server's prompt cache. */
export function briefing({ name, instructions, values }: AgentSettings, situation: Situation): string[] {
  const { speakerName, group, localTime, request, withdrawn, reflections } = situation;
  return [
    `The agent is called ${name}.`,
    ...(instructions ? [`Its instructions:\n${instructions}`] : []),
    ...(values ? [`The values it keeps to:\n${values.map((value) => `- ${value}`).join('\n')}`] : []),
    ...quoted('Recent reflections on the conversation, as advice only:', reflections),
    `Local time: ${localTime}.`,
    `The person is ${JSON.stringify(speakerName)}.${group ? ' This is a group: serve only their request.' : ''}`,
    ...quoted('Their request:', request),
    ...quoted('Written earlier but never sent, so they have not seen it:', withdrawn),
  ];
}
