import { Injectable } from '@nestjs/common';
import type { CustomTransportStrategy } from '@nestjs/microservices';
import { Server } from '@nestjs/microservices/server/server';
import { lastValueFrom } from 'rxjs';
import { BrokerSettings } from '../../config/settings/broker';
import { BrokerLink, type DeliveryHandler } from './broker-link';
import { type Dispatch, BrokerConsumer } from './broker-consumer';
import type { Settlement } from './messages';

/**
 * The Nest transport: it takes each message through the application's guards to its handler. Nest's own
 * `ServerRMQ` serves one queue, creates an exchange that is missing, and logs every attempt to reconnect.
 */
@Injectable()
export class BrokerServer extends Server implements CustomTransportStrategy {
  private readonly closing = new AbortController();
  private running: Promise<void> | undefined;

  constructor(
    private readonly settings: BrokerSettings,
    private readonly link: BrokerLink,
    private readonly consumer: BrokerConsumer,
  ) {
    super();
  }

  /** Reports ready at once, whether or not the broker is there. */
  listen(ready: () => void): void {
    const { address } = this.settings;
    const receive: DeliveryHandler = (...delivery) => this.consumer.take(...delivery, this.dispatch);
    if (address) this.running = this.link.run(address, receive, this.closing.signal);
    ready();
  }

  async close(): Promise<void> {
    this.closing.abort();
    await this.running;
    await this.consumer.drained();
  }

  on(): never {
    throw new Error('The broker transport emits no events');
  }

  unwrap(): never {
    throw new Error('The broker transport does not share its connection');
  }

  private readonly dispatch: Dispatch = (pattern, incoming) => {
    const handler = this.getHandlerByPattern(pattern);
    if (!handler) throw new Error(`No handler has the pattern ${pattern}`);
    return lastValueFrom(this.transformToObservable(handler(incoming))) as Promise<Settlement>;
  };
}
