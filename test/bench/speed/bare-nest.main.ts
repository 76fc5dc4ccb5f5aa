import 'reflect-metadata';
import { Body, Controller, HttpCode, Module, Post } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import { serveParent } from '../serve-parent.cjs';
import { bareAnswer } from './bare-answer';

@Controller()
class BareController {
  @Post('v1/conversations/:id/events')
  @HttpCode(202)
  bare(@Body() body: { type: string }) {
    return bareAnswer(body.type);
  }
}

@Module({ controllers: [BareController] })
class BareModule {}

async function listen() {
  const app = await NestFactory.create(BareModule, new FastifyAdapter(), { logger: false });
  await app.listen(0, '127.0.0.1');
  return app.getUrl();
}

const url = listen();
serveParent({ url: () => url });
