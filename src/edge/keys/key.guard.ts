import type { IncomingMessage } from 'node:http';
import { type CanActivate, type ExecutionContext, Injectable, createParamDecorator } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import { type Caller, Gate, type GateRule, callers } from '../../authority/gate-rule';
import { Problem } from '../problem';
import { Authenticator, bearerIn } from './authenticator';
import { BrowserTokens } from './browser-tokens';

type Request = Pick<IncomingMessage, 'headers'> & { readonly params: { readonly id?: string } };

/** Checks the caller's key against the handler's `@Gate`. `ReflexPathGuard` refuses a handler that has none. */
@Injectable()
export class KeyGuard implements CanActivate {
  constructor(
    private readonly reflector: Reflector,
    private readonly authenticator: Authenticator,
    private readonly tokens: BrowserTokens,
  ) {}

  canActivate(context: ExecutionContext): boolean | Promise<boolean> {
    const rule = this.reflector.get(Gate, context.getHandler()) as GateRule | undefined;
    if (!rule || rule.access === 'none') return true;
    if (context.getType() !== 'http') return rule.access === 'broker';
    const request = context.switchToHttp().getRequest<Request>();
    const identified = this.tokens.identify(bearerIn(request.headers));
    if (identified) {
      return identified.then((token) => {
        if (!rule.browser || request.params.id !== token.conversationId)
          throw new Problem(403, 'A browser token may only post, read and confirm in its own conversation.');
        callers.set(request, { role: 'browser', token });
        return true;
      });
    }
    callers.set(request, this.authenticator.admit(request.headers, rule.access));
    return true;
  }
}

/** The caller of a keyed route. */
export const CurrentCaller = createParamDecorator(
  (_data: unknown, context: ExecutionContext): Caller | undefined =>
    callers.get(context.switchToHttp().getRequest<Request>()),
);
