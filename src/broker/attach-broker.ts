import type { INestApplication } from '@nestjs/common';
import { BrokerSettings } from '../../config/settings/broker';
import { Readiness } from '../runtime/readiness';
import { BrokerLink } from './broker-link';
import { BrokerServer } from './broker-server';

/** Adds the RabbitMQ transport to the application, for `startAllMicroservices` to start. It never holds up HTTP. */
export function attachBroker(app: INestApplication): void {
  if (!app.get(BrokerSettings).address) return;
  const link = app.get(BrokerLink);
  app.get(Readiness).report('broker', () => link.state);
  app.connectMicroservice({ strategy: app.get(BrokerServer) });
}
