import { STATUS_CODES } from 'node:http';
import { type ArgumentsHost, Catch, type ExceptionFilter, HttpException } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { ServerSettings } from '../../config/settings/server';
import { STORAGE_FAILED } from '../conversation/inbound-event';
import { Log } from '../runtime/log';
import { StorageError } from '../store/storage-error';
import { openAiError, wantsOpenAiErrors } from './openai/openai-error';
import { Problem, unavailable } from './problem';

/** Sends each HTTP error as problem+json, or in OpenAI's format on its routes. A stack trace is only logged. */
@Catch()
export class ProblemFilter implements ExceptionFilter {
  constructor(
    private readonly settings: ServerSettings,
    private readonly log: Log,
  ) {}

  catch(error: unknown, host: ArgumentsHost): void {
    if (host.getType() !== 'http') throw error;
    sendProblem(host.switchToHttp().getResponse<FastifyReply>(), this.toProblem(error));
  }

  private toProblem(error: unknown): Problem {
    if (error instanceof Problem) return error;
    if (error instanceof StorageError) {
      this.log.error({ cause: error.message }, 'The database failed');
      return unavailable(STORAGE_FAILED);
    }
    const status =
      error instanceof HttpException ? error.getStatus() : (error as { statusCode?: number }).statusCode;
    if (status === 413) {
      return new Problem(
        413,
        `The body is larger than ${this.settings.maxBodyBytes} bytes (MAX_BODY_BYTES).`,
      );
    }
    if (status === 415) return new Problem(415, 'Content-Type must be application/json.');
    if (status && status < 500 && error instanceof Error) return new Problem(status, error.message);
    this.log.error({ err: error }, 'A request hit a fault');
    return new Problem(500, 'Something went wrong on the server. Its log has the cause.');
  }
}

export function sendProblem(reply: FastifyReply, problem: Problem): void {
  if (reply.raw.headersSent) return void reply.raw.destroy();
  const status = problem.getStatus();
  reply.status(status);
  if (status === 401) reply.header('www-authenticate', 'Bearer');
  if (problem.retryAfterMs) reply.header('retry-after', `${Math.ceil(problem.retryAfterMs / 1000)}`);
  if (wantsOpenAiErrors(reply.raw.req.url)) return void reply.send(openAiError(problem));
  const body = { type: 'about:blank', title: STATUS_CODES[status], status, detail: problem.message };
  reply.header('content-type', 'application/problem+json').send({ ...body, ...problem.members });
}
