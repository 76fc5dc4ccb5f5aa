import type { Server } from 'node:http';
import type { INestApplication } from '@nestjs/common';
import { BrokerSettings } from '../../config/settings/broker';
import { Readiness } from '../runtime/readiness';
import { BrokerLink } from './broker-link';
import { BrokerServer } from './broker-server';

/** Adds the RabbitMQ transport to the application, before it starts. It never holds up HTTP. */
export function attachBroker(app: INestApplication<Server>): void {
  if (!app.get(BrokerSettings).address) return;
  const link = app.get(BrokerLink);
  app.get(Readiness).report('broker', () => link.state);
  const transport = app.connectMicroservice({ strategy: app.get(BrokerServer) });
  // Consume only once HTTP is listening, so that a failed start takes no message from the queue.
  app.getHttpServer().once('listening', () => void transport.listen());
}
