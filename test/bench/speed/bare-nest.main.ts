import 'reflect-metadata';
import { Body, Controller, HttpCode, Module, Post, ValidationPipe } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import { IsString } from 'class-validator';
import { serveParent } from '../serve-parent.cjs';
import { bareAnswer } from './bare-answer';

class EventBody {
  @IsString() type!: string;
}

@Controller()
class BareController {
  @Post('v1/conversations/:id/events')
  @HttpCode(202)
  bare(@Body() body: EventBody) {
    return bareAnswer(body.type);
  }

  @Post('validated/v1/conversations/:id/events')
  @HttpCode(202)
  validated(@Body(new ValidationPipe({ expectedType: EventBody, whitelist: true })) body: EventBody) {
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
