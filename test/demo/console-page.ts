import type { Page } from 'playwright-core';

/** A quick typist. */
export const TYPING = { delay: 80 };

/** The console, as a person finds their way around it. Each `see…` waits until it is so. */
export function consoleOn(page: Page) {
  const log = page.getByRole('log');
  const message = page.getByRole('textbox', { name: 'Message' });
  const rows = (lane: 'Reflex' | 'Deliberative') =>
    page.getByRole('region', { name: `${lane} lane` }).getByRole('listitem');
  return {
    log,
    message,
    rows,
    press: (name: string) => page.getByRole('button', { name, exact: true }).click(),
    async say(text: string) {
      await message.fill(text);
      await message.press('Enter');
    },
    async tab(name: string) {
      await page.getByRole('tab', { name }).click();
      return page.getByRole('tabpanel', { name });
    },
    seeSaid: (text: string | RegExp) => log.getByText(text).first().waitFor(),
    seeState: (state: string) => page.getByRole('status').getByText(state, { exact: true }).waitFor(),
    seeWork: (text: string | RegExp) => rows('Deliberative').filter({ hasText: text }).first().waitFor(),
  };
}
