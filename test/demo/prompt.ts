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
    const lines = notes.split('\n').filter((line) => line.startsWith('{"'));
    for (const line of lines) {
      const { status = 'success', ...fields } = JSON.parse(line) as Partial<Summary>;
      const [skillId, summary] = Object.entries(fields)[0] as [string, string];
      results.at(-1)?.push({ skillId, status, summary, details: fields.details });
    }
  }
  return results.slice(-messagesOf(request).length);
}
