import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Controller, Get } from '@nestjs/common';
import { parseSettings } from '../../config/settings';
import { TwospeedModule } from '../../src';
import { KEYS } from '../support/authority';
import { describeInBrowser } from '../support/browser';
import { HOST_KEY, HOST_SETTINGS, useHosts } from '../support/platforms';
import { useServers } from '../support/test-server';

const start = useServers();
const [SHOP, LOCAL] = ['https://shop.example', 'http://localhost:5173'];
const EVENTS = '/v1/conversations/ana/events';
const EXAMPLE = join(__dirname, '../../examples/chat-page');

const allowedBy = ({ headers }: { headers: Headers }) => headers.get('access-control-allow-origin');

it('opens /v1, with its streams and errors, to the listed origins alone', async () => {
  const server = await start({ env: { ...KEYS, CORS_ORIGINS: `${SHOP}, ${LOCAL}`, MAX_BODY_BYTES: '64' } });
  const asked = {
    'access-control-request-method': 'POST',
    'access-control-request-headers': 'authorization',
  };
  for (const origin of [SHOP, `${SHOP}.test`, 'null']) {
    const options = { key: 'client-key', headers: { origin } };
    const stream = await fetch(server.url + EVENTS, {
      headers: { origin, authorization: 'Bearer client-key', accept: 'text/event-stream' },
    });
    await stream.body?.cancel();
    const answers = [
      await server.request('OPTIONS', EVENTS, undefined, { headers: { origin, ...asked } }),
      stream,
      await server.request('GET', EVENTS, undefined, options),
      await server.request('POST', EVENTS, { type: 'cancel' }, options),
      await server.request('POST', EVENTS, '{', options),
      await server.request('GET', EVENTS, undefined, { headers: { origin } }),
      await server.request('GET', '/v1/nothing', undefined, options),
      await server.request('POST', EVENTS, { text: 'x'.repeat(64) }, options),
    ];
    const statuses = [origin === SHOP ? 204 : 404, 200, 200, 202, 400, 401, 404, 413];
    expect(answers.map((answer) => [answer.status, allowedBy(answer), answer.headers.get('vary')])).toEqual(
      statuses.map((status) => [status, origin === SHOP ? SHOP : null, 'Origin']),
    );
  }
  for (const path of ['/', '/ready', '/metrics', '/edge/sync'])
    expect(allowedBy(await server.request('GET', path, undefined, { headers: { origin: SHOP } }))).toBeNull();
});

it.each([`${SHOP},${LOCAL}`, '*'])(
  'with no keys, lets a page in %s in only with a token',
  async (CORS_ORIGINS) => {
    const server = await start({ env: { CORS_ORIGINS } });
    const status = async (origin: string, key?: string) =>
      (await server.request('GET', EVENTS, undefined, { key, headers: { origin } })).status;
    const { body } = await server.request<{ token: string }>('POST', '/v1/conversations/ana/tokens', {
      speaker: 'Ana',
    });
    for (const origin of [SHOP, LOCAL])
      expect([
        await status(origin),
        await status(origin, 'made-up'),
        await status(origin, body.token),
      ]).toEqual([403, 403, 200]);
    expect(await status(server.url)).toBe(200);
  },
);

it.each(['shop.example', `${SHOP}/`, 'https://Shop.example', `${SHOP}:443`, 'https://*.example', 'null'])(
  'does not start with the origin %s, which no page would match',
  (CORS_ORIGINS) => expect(() => parseSettings({ CORS_ORIGINS })).toThrow('CORS_ORIGINS must be'),
);

describe.each(['Express', 'Fastify'] as const)('in a host on %s', (platform) => {
  const startHost = useHosts(platform);

  @Controller('agent/v1/orders')
  class OrdersController {
    @Get()
    list() {
      return [];
    }
  }

  it("serves a token under the prefix, and leaves the host's routes closed", async () => {
    const twospeed = TwospeedModule.forRoot({
      path: 'agent',
      settings: { ...HOST_SETTINGS, CORS_ORIGINS: SHOP },
    });
    const { request } = await startHost({ imports: [twospeed], controllers: [OrdersController] });
    const made = await request(
      'POST',
      '/agent/v1/conversations/ana/tokens',
      { speaker: 'Ana' },
      { key: HOST_KEY },
    );
    const options = { key: String(made.body.token), headers: { origin: SHOP } };
    const preflight = { headers: { origin: SHOP, 'access-control-request-method': 'GET' } };
    const answers = [
      await request('OPTIONS', `/agent${EVENTS}`, undefined, preflight),
      await request('POST', `/agent${EVENTS}`, { text: 'hello' }, options),
      await request('POST', `/agent${EVENTS}`, '{', options),
      await request('GET', `/agent${EVENTS}`, undefined, options),
      await request('GET', '/agent/v1/events', undefined, options),
    ];
    expect(answers.map((answer) => [answer.status, allowedBy(answer)])).toEqual(
      [204, 202, 400, 200, 403].map((status) => [status, SHOP]),
    );
    const orders = await request('GET', '/agent/v1/orders', undefined, options);
    expect([orders.status, allowedBy(orders)]).toEqual([200, null]);
    expect(allowedBy(await request('OPTIONS', '/agent/v1/orders', undefined, preflight))).toBeNull();
  });
});

describeInBrowser('the example chat page', (open) => {
  it('holds a conversation from another origin, and gets a new token when its own dies', async () => {
    expect(readFileSync(join(EXAMPLE, 'index.html'), 'utf8').split('\n').length).toBeLessThan(100);
    const server = await start({ model: false, env: KEYS });
    const env = { TWOSPEED_URL: server.url, TWOSPEED_KEY: 'client-key', SITE_PORT: '0' };
    const site = spawn(process.execPath, [join(EXAMPLE, 'site.mjs')], { env });
    try {
      const origin = String(await once(site.stdout, 'data')).trim();
      await server.restart({ PORT: new URL(server.url).port, CORS_ORIGINS: origin });
      const { page, requests, errors } = await open(origin);
      const say = async (text: string) => {
        await page.getByLabel('Message').fill(text);
        await page.keyboard.press('Enter');
      };
      await say('add <b>figs</b> to my shopping list');
      await page.getByText('Added "<b>figs</b>"').waitFor();
      await say('clear my shopping list');
      await page.getByText('OK to clear the shopping list?').waitFor();
      await page.reload();
      await page.getByRole('button', { name: 'Yes' }).waitFor();
      await page.getByRole('button', { name: 'Yes' }).click();
      await page.getByText('Cleared the shopping list').waitFor();
      expect(await page.getByRole('button', { name: 'Yes' }).count()).toBe(0);

      const [cookie] = await page.context().cookies();
      await server.request('DELETE', `/v1/conversations/web:${cookie!.value}`, undefined, {
        key: 'client-key',
      });
      await say('add jam to my shopping list');
      await page.getByText('Added "jam"').waitFor();
      expect(await page.getByRole('log').innerText()).not.toContain('figs');
      await page.close();
      expect(new Set(requests.splice(0).map((url) => new URL(url).origin))).toEqual(
        new Set([origin, server.url]),
      );
      expect(errors.splice(0).filter((error) => !error.includes('401'))).toEqual([]);
    } finally {
      site.kill();
    }
  }, 60_000);
});
