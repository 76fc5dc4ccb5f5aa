import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type Browser, type BrowserContextOptions, type Page, chromium } from 'playwright-core';

const WAIT_MS = 20_000;
const NO_BROWSER = 'No Chromium was found on PATH or at CHROMIUM_PATH';

const executablePath =
  process.env.CHROMIUM_PATH ??
  ['chromium', 'chromium-browser', 'google-chrome']
    .flatMap((name) => (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name)))
    .find((path) => existsSync(path));

export function launchBrowser() {
  if (!executablePath) throw new Error(`${NO_BROWSER}.`);
  const quiet = ['quic', 'background-networking', 'component-update', 'sync', 'gpu'];
  return chromium.launch({
    executablePath,
    args: ['--no-first-run', ...quiet.map((what) => `--disable-${what}`)],
  });
}

export interface Visit {
  readonly page: Page;
  /** The address of every request that the page has made. */
  readonly requests: string[];
  /** Console errors, which include CSP violations, and uncaught exceptions. A test removes those it expects. */
  readonly errors: string[];
}

/** Chromium logs every failed request. @returns the reasons, and leaves any other error to fail the test. */
export function failedRequests(errors: string[]) {
  const others = errors.filter((error) => !error.startsWith('Failed to load resource'));
  const all = errors.splice(0, Infinity, ...others);
  return all.filter((error) => !others.includes(error)).join();
}

type Open = (url: string, options?: BrowserContextOptions) => Promise<Visit>;

/**
 * A suite in real Chromium. With no browser it is skipped with a notice, except in CI, where it fails.
 * Each test also fails on any console error, and on any request to another origin.
 */
export function describeInBrowser(name: string, suite: (open: Open) => void) {
  const runs = executablePath !== undefined || process.env.CI === 'true';
  if (!runs) process.stderr.write(`${NO_BROWSER}: "${name}" is skipped.\n`);

  (runs ? describe : describe.skip)(name, () => {
    let browser: Browser | undefined;
    const visits: (Visit & { origin: string })[] = [];
    beforeAll(async () => void (browser = await launchBrowser()), 3 * WAIT_MS);
    afterAll(() => browser?.close());
    afterEach(async () => {
      const ended = visits.splice(0);
      const errors = ended.flatMap((visit) => visit.errors);
      await Promise.all(ended.map(({ page }) => page.context().close()));
      expect(errors).toEqual([]);
      const strays = ended.flatMap(({ requests, origin }) =>
        requests.filter((url) => !url.startsWith(`${origin}/`)),
      );
      expect(strays).toEqual([]);
    });

    suite(async (url, options) => {
      const page = await (await browser!.newContext(options)).newPage();
      const [requests, errors]: [string[], string[]] = [[], []];
      visits.push({ page, requests, errors, origin: new URL(url).origin });
      page.setDefaultTimeout(WAIT_MS);
      page.on('request', (request) => requests.push(request.url()));
      page.on('pageerror', (error) => errors.push(error.message));
      page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
      await page.goto(url);
      return { page, requests, errors };
    });
  });
}
