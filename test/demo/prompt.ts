import type { ModelRequest } from '../support/scripted-model';

/** The JSON lines under one heading of the system prompt. */
export function quotedUnder({ system }: ModelRequest, heading: string): unknown[] {
  const paragraph = system.split('\n\n').find((each) => each.startsWith(heading)) ?? '';
  return paragraph
    .split('\n')
    .slice(1)
    .map((line): unknown => JSON.parse(line));
}

/** The turn's messages, oldest first. */
export const messagesOf = (request: ModelRequest) => quotedUnder(request, 'Their request:').map(String);
