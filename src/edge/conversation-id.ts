import { type ExecutionContext, createParamDecorator } from '@nestjs/common';
import { ApiParam } from '@nestjs/swagger';
import { type Caller, callers } from '../authority/gate-rule';
import { onItsRoute } from './openapi';
import { Problem, invalid } from './problem';
import { A_NAME, MAX_NAME_CHARS, isName } from './validation/limits';

/** Ids that belong to a channel: only an admin key may speak for its people over REST. */
export function isReserved(id: string): boolean {
  return id.startsWith('edge:') || id.startsWith('valawai:');
}

/** @throws Problem with status 403. */
export function refuseReserved(id: string, caller: Caller | undefined): void {
  if (isReserved(id) && caller?.role !== 'admin') {
    throw new Problem(
      403,
      'Ids that begin edge: or valawai: belong to those channels. Only an admin key speaks there.',
    );
  }
}

const ID_PARAMETER = ApiParam({
  name: 'id',
  description: 'Any text, URL-encoded. A conversation is created by its first event.',
  schema: { type: 'string', minLength: 1, maxLength: MAX_NAME_CHARS, example: 'ana' },
});

/** The `:id` of the path. With `speaks`, a reserved id is refused before the body is validated. */
export const ConversationId = createParamDecorator(
  (options: { speaks: true } | undefined, context: ExecutionContext): string => {
    const request = context.switchToHttp().getRequest<{ params: { id: string } }>();
    const { id } = request.params;
    if (!isName(id)) throw invalid({ field: 'id', detail: `The conversation id must be ${A_NAME}` });
    if (options?.speaks) refuseReserved(id, callers.get(request));
    return id;
  },
  [onItsRoute(ID_PARAMETER)],
);
