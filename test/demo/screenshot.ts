import 'reflect-metadata';
import { join } from 'node:path';
import { launchBrowser } from '../support/browser';
import { startDemo } from './start-demo';

const TARGET = join(__dirname, '../../docs/images/console.png');

/** Retakes the README's picture: a turn of the demo that has been corrected, and is still being answered. */
async function main() {
  const [demo, browser] = await Promise.all([startDemo({ port: '0' }), launchBrowser()]);
  try {
    const page = await browser.newPage({ viewport: { width: 1280, height: 760 }, deviceScaleFactor: 1.25 });
    const choose = (name: string) => page.getByRole('button', { name }).click();
    await page.goto(demo.url);
    // The first turn after a start runs cold code.
    await choose('I got the job!');
    await page.getByText('completed', { exact: true }).waitFor();
    await choose('New conversation');
    await choose("What's the weather in Oslo tomorrow?");
    await page.waitForTimeout(1500);
    await choose('actually, make it Paris');
    await page.waitForTimeout(1500);
    await choose('mm-hm');
    await page.locator('.row', { hasText: 'Weather for Paris' }).waitFor();
    await page.waitForTimeout(500);
    await page.mouse.move(0, 0);
    await page.screenshot({ path: TARGET });
  } finally {
    await browser.close();
    await demo.close();
  }
}

void main();
