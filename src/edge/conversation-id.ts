import {
  type CanActivate,
  type ExecutionContext,
  Injectable,
  UseGuards,
  createParamDecorator,
} from '@nestjs/common';
import { ApiParam } from '@nestjs/swagger';
import { type Caller, callers } from '../authority/gate-rule';
import { ChannelDirectory } from '../conversation/delivery/channel-directory';
import { onItsRoute } from './openapi';
import { Problem, invalid } from './problem';
import { A_NAME, MAX_NAME_CHARS, isName } from './validation/limits';

/** @throws Problem with status 400. */
export function checkConversationId(id: unknown): string {
  if (typeof id === 'string' && isName(id)) return id;
  throw invalid({ field: 'id', detail: `The conversation id must be ${A_NAME}` });
}

export function whyReserved(id: string): string {
  return `Ids that begin ${ChannelDirectory.nameIn(id)}: belong to that channel.`;
}

/** Only an admin key, or a token that one made, may speak for a channel's people over REST. */
export function maySpeak(channels: ChannelDirectory, id: string, caller: Caller | undefined): boolean {
  return !channels.isReserved(id) || caller?.role === 'admin' || caller?.token?.byAdmin === true;
}

/** @throws Problem with status 403. */
export function refuseReserved(channels: ChannelDirectory, id: string, caller: Caller | undefined): void {
  if (!maySpeak(channels, id, caller))
    throw new Problem(403, `${whyReserved(id)} Only an admin key speaks there.`);
}

const requestOf = (context: ExecutionContext): { params: { id: string } } =>
  context.switchToHttp().getRequest();

@Injectable()
class ReservedIdGuard implements CanActivate {
  constructor(private readonly channels: ChannelDirectory) {}

  canActivate(context: ExecutionContext): boolean {
    const request = requestOf(context);
    refuseReserved(this.channels, request.params.id, callers.get(request));
    return true;
  }
}

const ID_PARAMETER = ApiParam({
  name: 'id',
  description: 'Any text, URL-encoded. A conversation is created by its first event.',
  schema: { type: 'string', minLength: 1, maxLength: MAX_NAME_CHARS, example: 'ana' },
});

/** The `:id` of the path. With `speaks`, a reserved id is refused before the body is validated. */
export function ConversationId(options?: { speaks: true }): ParameterDecorator {
  const onRoute = [ID_PARAMETER, ...(options?.speaks ? [UseGuards(ReservedIdGuard)] : [])];
  return createParamDecorator(
    (_data: unknown, context: ExecutionContext) => checkConversationId(requestOf(context).params.id),
    onRoute.map(onItsRoute),
  )();
}
