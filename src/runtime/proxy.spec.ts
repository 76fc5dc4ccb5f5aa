import { proxyFor } from './proxy';

const chosen = (url: string, env: Record<string, string>) => proxyFor(new URL(url), env)?.address;

it('chooses by scheme, prefers lower case, and takes an address with no scheme', () => {
  const env = {
    HTTP_PROXY: 'plain:8080',
    http_proxy: '',
    HTTPS_PROXY: 'upper:1',
    https_proxy: 'https://lower',
  };
  expect(chosen('http://a.test', env)).toBe('http://plain:8080');
  expect(chosen('https://a.test', env)).toBe('https://lower');
  expect(chosen('https://a.test', { HTTP_PROXY: 'plain' })).toBeUndefined();
});

it.each([
  ['https://localhost:8080', '', false],
  ['https://127.0.0.2', '', false],
  ['https://[::1]', '', false],
  ['https://localhost.a.test', '', true],
  ['https://a.test', '*', false],
  ['https://a.test', 'b.test, A.test', false],
  ['https://api.a.test.', '.a.test', false],
  ['https://api.a.test', '*.a.test', false],
  ['https://aa.test', 'a.test', true],
  ['https://a.test', 'a.test:443', false],
  ['https://a.test', 'a.test:8443', true],
  ['https://10.1.2.3', '10.0.0.0/8', false],
  ['https://11.1.2.3', '10.0.0.0/8,2.3,11.0.0.0/99,11.0.0.0/', true],
  ['https://[fd00::1]', 'fd00::/8', false],
  ['https://[fd00::1]:8443', '[fd00::1]:8443', false],
])('for %s with NO_PROXY=%s, proxies: %s', (url, exempt, proxied) => {
  for (const name of ['NO_PROXY', 'no_proxy'])
    expect(chosen(url, { HTTPS_PROXY: 'proxy', [name]: exempt }) !== undefined).toBe(proxied);
});
