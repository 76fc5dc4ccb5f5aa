import type { IncomingHttpHeaders } from 'node:http';
import { type ExecutionContext, createParamDecorator } from '@nestjs/common';
import { callers } from '../../authority/gate-rule';
import { invalid } from '../problem';
import { A_NAME, isName } from '../validation/limits';

export const AN_ID = `${A_NAME}, with no control character`;

/** Ids are stored as plain text, which can hold neither NUL nor half a surrogate pair. */
export function isId(text: string): boolean {
  return isName(text) && !/[\p{Cc}\p{Cs}]/u.test(text);
}

export interface Address {
  readonly agentId: string;
  readonly threadId: string;
}

/** A thread id may hold colons, so those of an agent id are escaped. */
export function conversationIdOf({ agentId, threadId }: Address): string {
  return `edge:${agentId.replace(/[%:]/g, encodeURIComponent)}:${threadId}`;
}

/** Undefined if the conversation does not belong to an edge agent. */
export function addressOf(conversationId: string): Address | undefined {
  const [, agent, threadId] = /^edge:([^:]+):(.+)$/s.exec(conversationId) ?? [];
  if (!agent || !threadId) return undefined;
  return { agentId: agent.replace(/%25|%3A/g, decodeURIComponent), threadId };
}

/**
 * A signed token speaks for its own agent alone, whatever else the request says.
 * @param named the `edge_agent_id` of the query or the body, on routes that have one.
 */
export function agentIdOf(request: { headers: IncomingHttpHeaders }, named?: string): string {
  const { headers } = request;
  const id =
    (callers.get(request)?.edgeAgentId ?? headers['x-edge-agent-id']) ||
    named ||
    idInToken(headers) ||
    'default';
  if (typeof id === 'string' && isId(id)) return id;
  throw invalid({ field: 'edge_agent_id', detail: `The agent id must be ${AN_ID}` });
}

/** The calling agent's id, on a route whose body and query do not name one. */
export const AgentId = createParamDecorator((_data: unknown, context: ExecutionContext): string => {
  const request = context.switchToHttp().getRequest<{ headers: IncomingHttpHeaders }>();
  return agentIdOf(request);
});

/** A server with no keys verifies no token, but still needs its id to match an agent's messages with its syncs. */
function idInToken({ authorization = '' }: IncomingHttpHeaders): string | undefined {
  const token = Buffer.from(authorization.replace(/^Bearer +/i, ''), 'base64').toString();
  return /^([^:]+):[^:]*:\d+:[0-9a-f]{64}$/.exec(token)?.[1];
}
