import { Reflector } from '@nestjs/core';
import type { BrowserToken } from '../store/token-store';

export type Lane = 'reflex' | 'deliberative';

export interface GateRule {
  /** The lane that the handler feeds or reads; for some, that depends on the body. */
  readonly lane: Lane | ((body: unknown) => Lane);
  /**
   * The weakest credential that is admitted. `reflex` admits reflex and client keys; `edge`, edge agents and client
   * keys; `broker`, whoever the broker let publish. An admin key opens every HTTP route.
   */
  readonly access: 'none' | 'reflex' | 'edge' | 'client' | 'admin' | 'broker';
  /** Also admits a browser token for the conversation in `:id`. The handler limits what it writes and reads. */
  readonly browser?: true;
}

/** Every handler, on every transport, declares this. One that does not is refused. */
export const Gate = Reflector.createDecorator<GateRule>();

export interface Caller {
  readonly role: 'admin' | 'client' | 'edge' | 'reflex' | 'browser';
  readonly token?: BrowserToken;
  /** The agent that a signed edge token was made for. */
  readonly edgeAgentId?: string;
}

/** Who each request is from, as its transport established. Kept beside the request, where no body can set it. */
export const callers = new WeakMap<object, Caller>();
