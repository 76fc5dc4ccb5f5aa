import { AsyncLocalStorage } from 'node:async_hooks';
import type { LoggerService } from '@nestjs/common';
import pino, { type DestinationStream, type Logger } from 'pino';
import pretty from 'pino-pretty';
import { terminalLine } from './terminal-line';

/**
 * Structured logging. The message is a fixed sentence; anything from outside goes in `fields`, where it is
 * escaped. What people write is logged at debug level only, and secrets never.
 */
export abstract class Log {
  abstract debug(fields: object, message: string): void;
  abstract info(fields: object, message: string): void;
  abstract warn(fields: object, message: string): void;
  abstract error(fields: object, message: string): void;
  abstract child(fields: object): Log;
}

interface TurnIds {
  readonly conversation: string;
  readonly turn: string;
}

const turnScope = new AsyncLocalStorage<{ ids: TurnIds | null }>();

/** Adds the ids to every line logged during `work`, and not after: a connection that it opens can outlive it. */
export function logAs<T>(ids: TurnIds, work: () => Promise<T>): Promise<T> {
  const scope: { ids: TurnIds | null } = { ids };
  return turnScope.run(scope, work).finally(() => (scope.ids = null));
}

/** Adds no ids to a line about another conversation, and does not repeat an id that the line already has. */
function turnIds(fields: { conversation?: unknown }, _level: number, logger: Logger): object {
  const ids = turnScope.getStore()?.ids;
  if (!ids) return {};
  const named: unknown = fields.conversation ?? logger.bindings().conversation;
  if (named === undefined) return { ...ids };
  return named === ids.conversation ? { turn: ids.turn } : {};
}

/** JSON lines, or readable ones on a terminal. */
export function createLog(level: string, destination?: DestinationStream): Log {
  const readable = {
    hideObject: true,
    messageFormat: terminalLine,
    translateTime: 'SYS:HH:MM:ss.l',
    sync: true,
  };
  const terminal = process.stdout.isTTY ? pretty(readable) : process.stdout;
  return pino({ level, base: null, mixin: turnIds }, destination ?? terminal);
}

export function causeOf(error: unknown): string {
  // A failed connection to a host with several addresses has no message of its own.
  if (error instanceof AggregateError && !error.message) return causeOf(error.errors[0]);
  return error instanceof Error ? error.message : String(error);
}

/** Sends Nest's own lines to the log, with its start-up chatter at debug level. */
export function nestLogger(log: Log): LoggerService {
  return {
    log: (message: unknown) => log.debug({}, causeOf(message)),
    warn: (message: unknown) => log.warn({}, causeOf(message)),
    error: (message: unknown) => log.error({}, causeOf(message)),
  };
}
