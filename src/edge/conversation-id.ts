import { type ExecutionContext, createParamDecorator } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { NAME } from './fields';
import { invalid } from './problem';

/** Ids that belong to a channel: only an admin key may speak for its people over REST. */
export function isReserved(id: string): boolean {
  return id.startsWith('edge:') || id.startsWith('valawai:');
}

export const ConversationId = createParamDecorator((_data: unknown, context: ExecutionContext): string => {
  const { id } = context.switchToHttp().getRequest<FastifyRequest<{ Params: { id: string } }>>().params;
  if (!NAME.valid(id)) throw invalid({ field: 'id', detail: `The conversation id must be ${NAME.allowed}` });
  return id;
});
