import { type CanActivate, type ExecutionContext, ForbiddenException, Injectable } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import { Gate, type GateRule, callers } from './gate-rule';

/** Refuses a reflex key on the deliberative lane, and any caller of a handler that has no `@Gate`. */
@Injectable()
export class ReflexPathGuard implements CanActivate {
  constructor(private readonly reflector: Reflector) {}

  canActivate(context: ExecutionContext): boolean {
    const rule = this.reflector.get(Gate, context.getHandler()) as GateRule | undefined;
    if (!rule) throw new ForbiddenException('This handler declares no lane.');

    const request = context.getArgByIndex<{ body?: unknown }>(0);
    if (callers.get(request)?.role !== 'reflex') return true;
    const lane = typeof rule.lane === 'function' ? rule.lane(request.body) : rule.lane;
    if (lane === 'reflex') return true;
    throw new ForbiddenException(
      'A reflex key may only post interrupt, backchannel, pause, resume and cancel.',
    );
  }
}
