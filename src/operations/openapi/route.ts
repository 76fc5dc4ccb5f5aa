import type { GateRule } from '../../authority/gate-rule';
import type { Fields, Schema } from './schema';

export interface Content {
  readonly schema: Schema;
  readonly example: unknown;
}

export interface Answer {
  readonly description: string;
  readonly json?: Content;
  /** Bodies that are text, as an example for each media type. */
  readonly text?: Readonly<Record<string, string>>;
}

/** One route, as both the OpenAPI document and the page at `/docs` are made from it. */
export interface Route {
  readonly id: string;
  readonly method: 'GET' | 'POST' | 'DELETE';
  readonly path: string;
  readonly access: Exclude<GateRule['access'], 'broker'>;
  readonly summary: string;
  readonly description?: string;
  /** It may change in any release. */
  readonly diagnostic?: boolean;
  readonly query?: Fields;
  readonly headers?: Fields;
  readonly body?: Content;
  /** By status. A string is an error: what it means, with a Problem for its body. */
  readonly answers: Readonly<Record<number, Answer | string>>;
}

export const WHO_MAY_CALL: Record<Route['access'], string> = {
  none: 'Needs no key.',
  reflex: 'Needs a client key, or a reflex key for control events.',
  edge: 'Needs EDGE_SECRET, a token signed with it, or a client key.',
  client: 'Needs a client key.',
  admin: 'Needs an admin key.',
};

export const UNAVAILABLE = 'The database failed, or the server is full or stopping. See Retry-After.';

/** Its own, and those that follow from having a key, a body or parameters. */
export function answersOf({
  access,
  body,
  query,
  path,
  answers,
}: Route): [status: string, Answer | string][] {
  return Object.entries<Answer | string>({
    ...((body ?? query ?? path.includes('{id}')) && { 400: 'A bad field, named in `errors`.' }),
    ...(access !== 'none' && { 401: 'No key, or an unknown one.', 403: 'The key does not allow this.' }),
    ...(body && { 413: 'The body is over MAX_BODY_BYTES.', 415: 'The body is not application/json.' }),
    ...answers,
  });
}
