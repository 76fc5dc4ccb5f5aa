import type { FieldError, Problem } from '../problem';
import type { OpenAiErrorDto } from './openai.dto';

const ROUTES = /^[^?]*\/v1\/(?:chat\/completions|models)\/?(?:\?|$)/;
const TYPES: Partial<Record<number, string>> = {
  401: 'authentication_error',
  403: 'permission_error',
  429: 'rate_limit_error',
};

/** Decided by the path, because a body can be refused before any handler is chosen. */
export function wantsOpenAiErrors(url = ''): boolean {
  return ROUTES.test(url);
}

export function openAiError(problem: Problem): OpenAiErrorDto {
  const status = problem.getStatus();
  const { errors, code = null } = problem.members as { errors?: FieldError[]; code?: string };
  const type = TYPES[status] ?? (status < 500 ? 'invalid_request_error' : 'server_error');
  return { error: { message: problem.message, type, param: errors?.[0]?.field ?? null, code } };
}
