import type { LoggerService } from '@nestjs/common';
import pino, { type DestinationStream } from 'pino';
import pretty from 'pino-pretty';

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

/** JSON lines, or readable ones on a terminal. */
export function createLog(level: string, destination?: DestinationStream): Log {
  const terminal = process.stdout.isTTY ? pretty({ singleLine: true, sync: true }) : process.stdout;
  return pino({ level, base: null }, destination ?? terminal);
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
