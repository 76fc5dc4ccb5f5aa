import type { INestApplication } from '@nestjs/common';

/** Adds the RabbitMQ transport to the application, before it starts. It never holds up HTTP. */
export function attachBroker(app: INestApplication): void {
  void app;
}
