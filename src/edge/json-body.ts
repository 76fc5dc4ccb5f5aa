import { UnsupportedMediaTypeException } from '@nestjs/common';
import type { FastifyInstance } from 'fastify';
import { decodeText } from '../../config/text-file';
import { causeOf } from '../runtime/log';
import { MAX_NESTING_LEVELS, nestsTooDeep } from '../runtime/nesting';
import { Problem, invalid } from './problem';

/**
 * JSON is the only body that is read. That also keeps out the form posts that any web page may send with no preflight.
 */
export function acceptOnlyJson(fastify: FastifyInstance, bodyLimit: number): void {
  fastify.removeAllContentTypeParsers();
  // Left unread for its handler, which runs only once the caller is known.
  fastify.addContentTypeParser('multipart/form-data', ({ routeOptions }, _body, done) => {
    done(routeOptions.url?.endsWith('/photo/upload') ? null : new UnsupportedMediaTypeException());
  });
  fastify.addContentTypeParser(
    'application/json',
    { parseAs: 'buffer', bodyLimit },
    (_request, body: Buffer, done) => {
      try {
        done(null, parseJson(body));
      } catch (error) {
        done(
          error instanceof Problem
            ? error
            : new Problem(400, `The body is not valid JSON: ${causeOf(error)}.`),
        );
      }
    },
  );
}

/** Takes a byte-order mark, and the UTF-16 that Windows tools write. Refuses bytes that it would have to guess at. */
export function parseJson(bytes: Buffer): unknown {
  if (bytes.length === 0) return undefined;
  const body: unknown = JSON.parse(decodeText(bytes, { fatal: true }));
  if (nestsTooDeep(body))
    throw invalid({ field: 'body', detail: `The body must nest at most ${MAX_NESTING_LEVELS} levels deep` });
  return body;
}
