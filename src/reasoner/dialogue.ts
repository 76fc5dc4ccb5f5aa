import type { ChatMessage } from '../llm/chat-model';
import { briefing, note, quoted } from '../skills/response-agent/briefing';
import type { Results } from '../skills/response-agent/response-agent';
import { ASK_SKILL_ID } from '../skills/skill';
import { type Brief, type Call, type HistoryCall, type HistoryEntry, startOfTurn } from './deliberation';

// An entry is rendered the same way in every request, so that a prompt only grows at its end.

const CANCELLED = 'They cancelled this. Do not act on it unless they ask again.';
const WAITING =
  'Asked for earlier and not done yet, as it waits for approval. They will be told how it ends:';
const NOT_AGAIN =
  'Not run again: this is the result of the identical call before. If they want it twice, ask them.';

/** The history with its calls. The briefing follows the latest message, so that a result can come last. */
export function plannerDialogue(brief: Brief, turnCalls: readonly Call[]): ChatMessage[] {
  // The history's copy of a call may lack its reasoning.
  const wires = new Map(turnCalls.map(({ id, wire }) => [id, wire]));
  const messages = render(brief, 'planner', (calls) => [
    {
      role: 'calls',
      calls: calls.map((call) => ({ ...(wires.get(call.id) ?? call.wire), result: toolResult(call) })),
    },
  ]);
  const latest = messages.findLastIndex(({ role }) => role === 'user' || role === 'note');
  const waiting = brief.waiting.map(({ id, call }) => ({
    id,
    tool: call.skillId,
    arguments: call.arguments,
  }));
  messages.splice(latest + 1, 0, ...note([...quoted(WAITING, waiting), ...briefing(brief.situation)]));
  // Some servers take a closing assistant message as text to continue, and others refuse it.
  return messages.at(-1)?.role === 'assistant'
    ? [...messages, ...note(['Carry on with the request above.'])]
    : messages;
}

/** A plain success is just its summary, since every later prompt carries it. */
function toolResult({ result, repeat }: HistoryCall): string {
  if (repeat) return JSON.stringify({ ...result, note: NOT_AGAIN });
  return (result.status === 'success' && !result.details && result.summary) || JSON.stringify(result);
}

/** The history with each result after the message that it was for. @param reportable this turn's to show. */
export function writerDialogue(brief: Brief, reportable: readonly Call[]): (ChatMessage | Results)[] {
  const ids = new Set(reportable.map(({ id }) => id));
  const lines = render<Results>(brief, 'writer', (calls, earlier) => {
    const summaries = calls
      .filter(({ id, repeat, unrun, wire }) =>
        earlier ? !repeat && !unrun && wire.toolId !== ASK_SKILL_ID : ids.has(id),
      )
      .map(({ wire, skillId = wire.toolId, result, hidden }) => ({
        skillId,
        ...(hidden ? { status: result.status, summary: '' } : result),
      }));
    return summaries.length > 0 ? [{ role: 'results', summaries }] : [];
  });
  const waiting = brief.waiting.map(({ call }) => call.action);
  return [...lines, ...note(quoted(WAITING, waiting))];
}

function render<Line extends { role: 'calls' | 'results' }>(
  { history, situation, turnId, reflexSaid }: Brief,
  reader: 'planner' | 'writer',
  renderCalls: (calls: readonly HistoryCall[], earlier: boolean) => (Line | ChatMessage)[],
): (Line | ChatMessage)[] {
  const start = startOfTurn(history, turnId);
  const latest = history.findLast((entry) => entry.kind === 'message' && entry.turnId === turnId);
  const reactionsTo = (entry: HistoryEntry): readonly string[] =>
    entry.kind === 'message' ? (entry.reactions ?? (entry === latest ? reflexSaid : [])) : [];
  const resumedAt = new Map(
    history.flatMap((entry, index) =>
      entry.kind === 'note' && entry.resumes ? [[entry.turnId, index]] : [],
    ),
  );
  const lines: (Line | ChatMessage)[] = [];
  for (const [index, entry] of history.entries()) {
    // History is cut at the start of a turn, so a turn that resumed after a review counts as two.
    const part = index < (resumedAt.get(entry.turnId) ?? 0) ? `${entry.turnId} before` : entry.turnId;
    const place = { earlier: index < start, turnId: part ?? undefined };
    const last = lines.at(-1);
    if (entry.kind === 'bubble' && !entry.heard && entry.turnId !== null) continue;
    // The bubbles of one answer were written as one text, and the model should go on writing that way.
    if (entry.kind === 'bubble' && entry.heard && !entry.author && last?.role === 'assistant') {
      lines[lines.length - 1] = { ...last, text: `${last.text}\n\n${entry.text}` };
      continue;
    }
    const rendered =
      entry.kind === 'calls'
        ? withoutOldMemories(entry.calls, place.earlier, renderCalls)
        : spoken(entry, situation.group, reader === 'writer' ? reactionsTo(entry) : []);
    lines.push(...rendered.map((line) => ({ ...line, ...place })));
  }
  return lines;
}

/** A later turn may be another speaker's, or come after the fact was forgotten. */
function withoutOldMemories<Line>(
  calls: readonly HistoryCall[],
  earlier: boolean,
  renderCalls: (calls: readonly HistoryCall[], earlier: boolean) => (Line | ChatMessage)[],
): (Line | ChatMessage)[] {
  const personal = calls.filter((call) => earlier && call.personal);
  const others = calls.filter((call) => !personal.includes(call));
  return [
    ...(others.length > 0 ? renderCalls(others, earlier) : []),
    ...note(
      personal.map(({ wire, skillId = wire.toolId, result }) => `${skillId} was called: ${result.status}.`),
    ),
  ];
}

function spoken(
  entry: Exclude<HistoryEntry, { kind: 'calls' }>,
  group: boolean,
  reactions: readonly string[],
): ChatMessage[] {
  const from = ({ name, text }: { name: string; text: string }): ChatMessage => ({
    role: 'user',
    text: group ? `${name}: ${text}` : text,
  });
  if (entry.kind === 'note') return [...(entry.resumes ?? []).map(from), ...note([entry.text])];
  if (entry.kind === 'bubble') {
    const { author, text, heard } = entry;
    // An unheard bubble here belongs to no turn, such as a reminder. It will still be sent, ahead of the answer.
    if (!heard) return note(quoted('Sent to them, and perhaps not seen yet:', [{ author, text }]));
    return author
      ? note(quoted('A member of staff told them:', [{ author, text }]))
      : [{ role: 'assistant', text }];
  }
  const { replyTo, attachments = [], cancelled } = entry;
  return [
    from(entry),
    ...note([
      ...quoted('That message is a reply to:', replyTo ? [replyTo] : []),
      ...quoted('It came with these attachments, which the agent cannot open:', attachments),
      // As a note, or the model would learn to open its own answers with "one sec".
      ...reactions.map((words) => `Said at once: ${JSON.stringify(words)}`),
      ...(cancelled ? [CANCELLED] : []),
    ]),
  ];
}
