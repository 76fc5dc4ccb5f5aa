import { type CanActivate, type ExecutionContext, Injectable, createParamDecorator } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import type { FastifyRequest } from 'fastify';
import { type Caller, Gate, type GateRule, callers } from '../../authority/gate-rule';
import { Authenticator } from './authenticator';

/** Holds each handler to the access that it declares. One that declares none is `ReflexPathGuard`'s to refuse. */
@Injectable()
export class KeyGuard implements CanActivate {
  constructor(
    private readonly reflector: Reflector,
    private readonly authenticator: Authenticator,
  ) {}

  canActivate(context: ExecutionContext): boolean {
    const rule = this.reflector.get(Gate, context.getHandler()) as GateRule | undefined;
    if (!rule || rule.access === 'none') return true;
    if (context.getType() !== 'http') return rule.access === 'broker';
    const request = context.switchToHttp().getRequest<FastifyRequest>();
    callers.set(request, this.authenticator.admit(request.headers, rule.access));
    return true;
  }
}

/** The caller of a keyed route. */
export const CurrentCaller = createParamDecorator(
  (_data: unknown, context: ExecutionContext): Caller | undefined =>
    callers.get(context.switchToHttp().getRequest<FastifyRequest>()),
);
