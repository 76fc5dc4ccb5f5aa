import { type IncomingMessage, type Server, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { TLSSocket } from 'node:tls';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { type WebSocket, WebSocketServer } from 'ws';
import { Problem } from '../problem';

const MAX_FRAME_BYTES = 65_536;

/** Sends a WebSocket handshake through the router, so that it meets the same guards as any request. */
@Injectable()
export class Upgrades implements OnModuleInit {
  private readonly handshakes = new WebSocketServer({
    noServer: true,
    clientTracking: false,
    maxPayload: MAX_FRAME_BYTES,
  });
  /** For each handshake, the bytes that came after its headers. */
  private readonly heads = new WeakMap<IncomingMessage, Buffer>();

  constructor(private readonly host: HttpAdapterHost) {}

  onModuleInit(): void {
    const fastify = this.host.httpAdapter.getInstance<FastifyInstance>();
    fastify.server.on('upgrade', (request: IncomingMessage, socket: Socket, head: Buffer) => {
      if (!isHandshake(request)) return decline(fastify.server, request, socket, head);
      this.heads.set(request, head);
      socket.on('error', () => socket.destroy());
      const response = new ServerResponse(request);
      response.shouldKeepAlive = false;
      response.assignSocket(socket);
      response.once('finish', () => socket.destroySoon());
      fastify.routing(request, response);
    });
  }

  /** Finishes the handshake, from the route's handler. @throws Problem with status 426 if the request is not one. */
  accept({ raw }: FastifyRequest, reply: FastifyReply, opened: (ws: WebSocket) => void): void {
    const head = this.heads.get(raw);
    if (!head) {
      reply.header('upgrade', 'websocket');
      throw new Problem(426, 'This route is a WebSocket. Send "Upgrade: websocket".');
    }
    reply.hijack().raw.detachSocket(raw.socket);
    this.handshakes.handleUpgrade(raw, raw.socket, head, opened);
  }
}

export function isHandshake({ method, url = '' }: IncomingMessage): boolean {
  return method === 'GET' && /^[^?]*\/edge\/ws(\?|$)/.test(url);
}

/**
 * Once there is a listener, Node gives it every request with an `Upgrade` header, body unread. Some clients
 * offer HTTP/2 that way on each POST, so such a request goes back to the server without the offer.
 */
export function decline(server: Server, request: IncomingMessage, socket: Socket, head: Buffer): void {
  const headers = Object.entries(request.headersDistinct).flatMap(([name, values = []]) =>
    name === 'upgrade' ? [] : values.map((value) => `${name}: ${value}`),
  );
  const lines = [`${request.method} ${request.url} HTTP/${request.httpVersion}`, ...headers, '', ''];
  socket.unshift(Buffer.concat([Buffer.from(lines.join('\r\n'), 'latin1'), head]));
  server.emit(socket instanceof TLSSocket ? 'secureConnection' : 'connection', socket);
}
