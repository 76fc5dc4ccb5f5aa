import { once } from 'node:events';
import { type AddressInfo, type Socket, connect, createServer } from 'node:net';

/** Stands between a client and a port on loopback, so that a test can cut the line and leave the server alone. */
export class TcpProxy {
  port = 0;
  /** Connections tried, whether or not they got through. */
  attempts = 0;
  private passing: 'both_ways' | 'to_client' | 'nothing' = 'both_ways';
  private readonly sockets = new Set<Socket>();
  private readonly server = createServer({ noDelay: true }, (client) => this.join(client));

  private constructor(private readonly targetPort: number) {}

  static async start(targetPort: number) {
    const proxy = new TcpProxy(targetPort);
    await once(proxy.server.listen(0, '127.0.0.1'), 'listening');
    proxy.port = (proxy.server.address() as AddressInfo).port;
    return proxy;
  }

  /** Drops every connection, and each new one until `restore`. */
  cut() {
    this.passing = 'nothing';
    for (const socket of this.sockets) socket.destroy();
  }

  /** What the client writes is lost from now on, with no sign of it. */
  swallow() {
    this.passing = 'to_client';
  }

  /** What the client writes waits until `restore`. */
  delay() {
    for (const socket of this.sockets) if (socket.localPort === this.port) socket.pause();
  }

  restore() {
    this.passing = 'both_ways';
    for (const socket of this.sockets) socket.resume();
  }

  async close() {
    this.cut();
    await new Promise((resolve) => this.server.close(resolve));
  }

  private join(client: Socket) {
    this.attempts += 1;
    if (this.passing === 'nothing') return void client.destroy();
    const target = connect({ host: '127.0.0.1', port: this.targetPort, noDelay: true });
    target.pipe(client);
    client.on('data', (bytes) => this.passing === 'both_ways' && target.write(bytes));
    for (const socket of [client, target]) {
      this.sockets.add(socket);
      socket.on('error', () => undefined);
      socket.on('close', () => {
        this.sockets.delete(socket);
        (socket === client ? target : client).destroy();
      });
    }
  }
}
