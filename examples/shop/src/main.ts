import { join } from 'node:path';
import { Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { TwospeedModule } from 'twospeed';
import { OrderService, OrdersModule } from './orders';
import { RefundSkill, lookUpSkill } from './skills';

@Module({
  imports: [
    OrdersModule,
    TwospeedModule.forRootAsync({
      imports: [OrdersModule],
      inject: [OrderService],
      useFactory: (orders: OrderService) => ({
        path: 'agent',
        settings: {
          AGENT_NAME: 'Pip',
          DATABASE_URL: 'sqlite::memory:',
          POLICY_RULES: join(__dirname, '../rules.json'),
          HANDOVER: true,
        },
        skills: [lookUpSkill(orders)],
        context: ({ speaker }) =>
          orders.of(speaker).map(({ id, item, price }) => `They ordered ${item} for ${price}: order ${id}.`),
      }),
    }),
  ],
  providers: [RefundSkill],
})
class ShopModule {}

async function main(): Promise<void> {
  const app = await NestFactory.create(ShopModule);
  app.enableShutdownHooks();
  await app.listen(process.env.PORT ?? 3000, '127.0.0.1');
  console.log(`The shop is listening, with its agent at ${await app.getUrl()}/agent/`);
}

void main();
