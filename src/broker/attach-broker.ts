import type { INestApplication } from '@nestjs/common';
import { StartError } from '../../config/settings';
import { BrokerSettings } from '../../config/settings/broker';
import { Readiness } from '../runtime/readiness';
import { BrokerLink } from './broker-link';
import { BrokerServer } from './broker-server';

/** Adds the RabbitMQ transport to the application, for `startAllMicroservices` to start. HTTP never waits for it. */
export function attachBroker(app: INestApplication): void {
  if (!app.get(BrokerSettings).address) return;
  checkMicroservices();
  const link = app.get(BrokerLink);
  app.get(Readiness).report('broker', () => link.state);
  app.connectMicroservice({ strategy: app.get(BrokerServer) });
}

/**
 * npm gives a host the newest `@nestjs/microservices`, whose main file cannot load beside an older `@nestjs/core`. So
 * other files import only its parts, and a host with no broker is not affected.
 */
function checkMicroservices(): void {
  try {
    // eslint-disable-next-line @typescript-eslint/no-require-imports -- only with a broker
    require('@nestjs/microservices');
  } catch {
    throw new StartError(['The broker needs @nestjs/microservices at the same version as @nestjs/core']);
  }
}
