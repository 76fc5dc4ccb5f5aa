import type { ModelRequest, WireMessage } from './model-request';

const TOOL_NAME = /^[A-Za-z0-9_-]{1,64}$/;

/** Why a strict server would answer this request with a 400. */
export function violationsOf({ body, toolNames, toolCalls }: ModelRequest): string[] {
  const names = [...toolNames, ...toolCalls.map((call) => call.function.name)];
  return [
    ...(body.messages.length === 0 ? ['messages is empty'] : []),
    ...(body.tools?.length === 0 ? ['tools is empty'] : []),
    ...names.filter((name) => !TOOL_NAME.test(name)).map((name) => `invalid tool name "${name}"`),
    ...repeats(toolNames).map((name) => `tool "${name}" is offered twice`),
    ...repeats(toolCalls.map(({ id }) => id)).map((id) => `call id "${id}" is used twice`),
    ...toolCalls
      .filter((call) => !isJsonObject(call.function.arguments))
      .map(({ id }) => `the arguments of call "${id}" are not a JSON object`),
    ...unpaired(body.messages),
  ];
}

function unpaired(messages: readonly WireMessage[]) {
  const problems: string[] = [];
  let open = new Set<string | undefined>();
  for (const message of [...messages, { role: 'end' }]) {
    if (message.role === 'tool') {
      const id = message.tool_call_id;
      if (!open.delete(id)) problems.push(`result "${String(id)}" answers no open call`);
      continue;
    }
    for (const id of open) problems.push(`call "${String(id)}" has no result`);
    if (message.tool_calls?.length === 0) problems.push('tool_calls is empty');
    open = new Set(message.tool_calls?.map(({ id }) => id));
  }
  return problems;
}

function repeats(items: readonly string[]) {
  return items.filter((item, index) => items.indexOf(item) < index);
}

function isJsonObject(text: string) {
  try {
    JSON.parse(text);
    return text.trimStart().startsWith('{');
  } catch {
    return false;
  }
}
