import { exec } from 'node:child_process';
import { promisify } from 'node:util';
import { describeInBrowser } from '../support/browser';
import { useServers } from '../support/test-server';

const start = useServers();

describeInBrowser('the page at /docs', (open) => {
  it('lists every route, runs an example with a key, and shows a curl command that works', async () => {
    const server = await start({ model: false, env: { API_KEYS: 'client' } });
    const { page } = await open(`${server.url}/docs`);
    const post = page.locator('#operations-Conversations-postEvent');
    await post.waitFor();
    const { body } = await server.request<{ paths: Record<string, object> }>('GET', '/openapi.json');
    expect(await page.locator('.opblock').count()).toBe(
      Object.values(body.paths).flatMap(Object.keys).length,
    );

    await page.locator('.auth-wrapper .authorize').click();
    await page.locator('.modal-ux input').fill('client');
    await page.locator('.modal-ux .authorize').click();
    await page.locator('.modal-ux .btn-done').click();
    await post.locator('.opblock-summary-control').click();
    await post.getByRole('button', { name: 'Try it out' }).click();
    await post.getByRole('button', { name: 'Execute' }).click();
    expect(await post.locator('.live-responses-table tbody .response-col_status').innerText()).toBe('202');

    const command = await post.locator('.curl-command pre').innerText();
    expect(command).toContain(`'${server.url}/v1/conversations/ana/events'`);
    const { stdout } = await promisify(exec)(command, { env: { ...process.env, no_proxy: '*' } });
    expect(JSON.parse(stdout)).toMatchObject({ receipt: { event: 'message', sequence: 2 } });
  }, 60_000);
});
