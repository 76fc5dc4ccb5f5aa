import { once } from 'node:events';
import { type IncomingMessage, createServer, request } from 'node:http';
import { type AddressInfo, type Socket, connect } from 'node:net';

/** A forward proxy. Whatever host is asked for, it connects to that port on loopback. */
export async function startHttpProxy() {
  const seen: { method?: string; target?: string; login?: string }[] = [];
  const sockets = new Set<Socket>();
  const note = ({ method, url, headers }: IncomingMessage) =>
    seen.push({ method, target: url, login: headers['proxy-authorization'] });
  const server = createServer((incoming, outgoing) => {
    note(incoming);
    const { port, pathname, search } = new URL(incoming.url ?? '');
    const { method, headers } = incoming;
    const onward = request({ host: '127.0.0.1', port, path: pathname + search, method, headers }, (answer) =>
      answer.pipe(outgoing.writeHead(answer.statusCode ?? 502, answer.headers)),
    );
    outgoing.on('close', () => onward.destroy());
    incoming.pipe(onward.on('error', () => outgoing.destroy()));
  });
  const proxy = {
    seen,
    url: '',
    /** The status with which it answers CONNECT. */
    tunnelStatus: 200,
    async close() {
      for (const socket of sockets) socket.destroy();
      await new Promise((resolve) => server.close(resolve));
    },
  };
  server.on('connection', (socket) => sockets.add(socket));
  server.on('connect', (incoming: IncomingMessage, client: Socket) => {
    note(incoming);
    client.write(`HTTP/1.1 ${proxy.tunnelStatus} Tunnel\r\n\r\n`);
    if (proxy.tunnelStatus !== 200) return void client.end();
    const onward = connect(Number(incoming.url?.split(':').at(-1)), '127.0.0.1');
    sockets.add(onward);
    client.on('error', () => onward.destroy()).pipe(onward);
    onward.on('error', () => client.destroy()).pipe(client);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  proxy.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return proxy;
}
