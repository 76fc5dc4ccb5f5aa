import type { Summary } from '../../src/skills/skill';
import type { ModelRequest } from '../support/scripted-model';

/** The turn's messages, oldest first. */
export function messagesOf({ notes, said }: ModelRequest) {
  return said.slice(-Number(/^Their request is their last (\d+) messages/m.exec(notes)?.[1] ?? 1));
}

/** For each of those messages, the results that follow it in the Response Agent's prompt. */
export function resultsOf(request: ModelRequest) {
  const results: Summary[][] = [];
  for (const text of request.textsOf('user')) {
    const [said, notes = ''] = text.split('<notes>');
    if (said) results.push([]);
    const lines = notes.split('\n').filter((line) => line.startsWith('{"skillId"'));
    results.at(-1)?.push(...lines.map((line) => JSON.parse(line) as Summary));
  }
  return results.slice(-messagesOf(request).length);
}
