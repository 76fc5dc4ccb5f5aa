import type { IncomingMessage } from 'node:http';
import { type CanActivate, type ExecutionContext, Injectable, createParamDecorator } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import { type Caller, Gate, type GateRule, callers } from '../../authority/gate-rule';
import { Authenticator } from './authenticator';

/** Checks the caller's key against the handler's `@Gate`. `ReflexPathGuard` refuses a handler that has none. */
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
    const request = context.switchToHttp().getRequest<Pick<IncomingMessage, 'headers'>>();
    callers.set(request, this.authenticator.admit(request.headers, rule.access));
    return true;
  }
}

/** The caller of a keyed route. */
export const CurrentCaller = createParamDecorator(
  (_data: unknown, context: ExecutionContext): Caller | undefined =>
    callers.get(context.switchToHttp().getRequest<Pick<IncomingMessage, 'headers'>>()),
);
