import { Body, Get, HttpCode, Post, Res } from '@nestjs/common';
import { ApiExtraModels, ApiHeader } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { ServerSettings } from '../../../config/settings/server';
import { Profiles } from '../../agent/profiles';
import { Gate } from '../../authority/gate-rule';
import { MODEL_CALL_HEADER, MODEL_IS_TWOSPEED } from '../../llm/chat-model';
import { Clock } from '../../runtime/clock';
import { LogReader } from '../log-reader';
import { ApiRoute, UNAVAILABLE, jsonOrEventStream } from '../openapi';
import { Problem } from '../problem';
import { TwospeedController } from '../twospeed-controller';
import { CompletionWriter } from './completion-writer';
import { Completions } from './completions';
import { ChatCompletionDto, ChatRequestDto, ModelListDto, OpenAiErrorDto } from './openai.dto';
import { readRequest } from './read-request';

const DEFAULT_MODEL = 'twospeed';

@TwospeedController('v1', 'OpenAI front')
@ApiExtraModels(ChatCompletionDto, OpenAiErrorDto)
export class OpenAiController {
  constructor(
    private readonly completions: Completions,
    private readonly reader: LogReader,
    private readonly settings: ServerSettings,
    private readonly profiles: Profiles,
    private readonly clock: Clock,
  ) {}

  @Get('models')
  @Gate({ lane: 'deliberative', access: 'client' })
  @ApiRoute('List `twospeed` and the profiles', { 200: ModelListDto })
  listModels(): ModelListDto {
    const ids = [...new Set([DEFAULT_MODEL, ...this.profiles.names])];
    return {
      object: 'list',
      data: ids.map((id) => ({ id, object: 'model', created: 0, owned_by: 'twospeed' })),
    };
  }

  @Post('chat/completions')
  @HttpCode(200)
  @Gate({ lane: 'deliberative', access: 'client' })
  @ApiRoute("Say something in OpenAI's form, and wait for the answer", {
    200: jsonOrEventStream(ChatCompletionDto, 'A completion or, with `stream`, its chunks.'),
    429: 'Over REFLEX_QUEUE_DEPTH or MAX_MESSAGES_PER_MINUTE.',
    503: UNAVAILABLE,
  })
  @ApiHeader({ name: 'X-Conversation-Id', description: 'Names the conversation `openai:<this>`.' })
  @ApiHeader({ name: 'X-Medium', enum: ['text', 'speech'] })
  completeChat(@Body() body: ChatRequestDto, @Res() { raw: response }: FastifyReply): Promise<void> {
    const { headers } = response.req;
    if (headers[MODEL_CALL_HEADER])
      throw new Problem(400, MODEL_IS_TWOSPEED.cause, { code: MODEL_IS_TWOSPEED.code });
    const request = readRequest(body, headers, this.settings.maxTextChars, this.profiles);
    const heading = {
      id: `chatcmpl-${request.message.request.id}`,
      created: Math.floor(this.clock.now() / 1000),
      model: request.message.profile ?? DEFAULT_MODEL,
    };
    const completion = new CompletionWriter(response, body, heading, this.clock);
    return this.reader.asReader(response, undefined, (signal) =>
      this.completions.answer(request, completion, signal),
    );
  }
}
