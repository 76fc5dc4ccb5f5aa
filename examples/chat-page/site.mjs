// Stands for your own site: it serves the page, and gets each visitor a token. The key never leaves it.
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';

const { TWOSPEED_URL = 'http://127.0.0.1:3000', TWOSPEED_KEY = '', SITE_PORT = 8080 } = process.env;
const page = readFileSync(new URL('index.html', import.meta.url));

const site = createServer(async (request, response) => {
  // A real site would take the visitor from its own login.
  const visitor = /\bvisitor=([\da-f-]{36})/.exec(request.headers.cookie ?? '')?.[1] ?? randomUUID();
  response.setHeader('set-cookie', `visitor=${visitor}; HttpOnly; SameSite=Strict`);
  if (request.method !== 'POST') return response.setHeader('content-type', 'text/html').end(page);

  const url = `${TWOSPEED_URL}/v1/conversations/web:${visitor}`;
  try {
    const answer = await fetch(`${url}/tokens`, {
      method: 'POST',
      headers: { authorization: `Bearer ${TWOSPEED_KEY}`, 'content-type': 'application/json' },
      body: JSON.stringify({ speaker: `web:${visitor}` }),
      signal: AbortSignal.timeout(10_000),
    });
    const { token, detail } = await answer.json();
    if (!token) throw new Error(detail);
    response.setHeader('content-type', 'application/json').end(JSON.stringify({ url, token }));
  } catch (error) {
    console.error(`No token from ${TWOSPEED_URL}: ${error.cause?.code ?? error.message}`);
    response.writeHead(502).end('The chat is not available.');
  }
});

site.listen(SITE_PORT, '127.0.0.1', () => console.log(`http://127.0.0.1:${site.address().port}`));
