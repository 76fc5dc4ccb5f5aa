import { consoleOn } from '../demo/console-page';
import { startDemo } from '../demo/start-demo';
import { describeInBrowser } from '../support/browser';

jest.setTimeout(60_000);

describeInBrowser('the demo', (open) => {
  let demo: Awaited<ReturnType<typeof startDemo>>;
  beforeAll(async () => void (demo = await startDemo({ port: '0' })));
  afterAll(() => demo.close());

  it('says that it is scripted, and its suggestions correct, hold and approve a booking', async () => {
    const { page } = await open(demo.url);
    const ui = consoleOn(page);
    await page.getByText('Scripted demo').waitFor();
    await ui.press('Book a table for two at 7');
    await ui.press('Hold');
    await ui.press('go on');
    await ui.press('actually, make it 8');
    await ui.seeSaid('book a table for two at 8?');
    await ui.press('yes');
    await ui.seeSaid('Your pretend table for two at 8 is booked.');
    await ui.seeState('idle');

    await ui.say('actually, make it 9');
    await ui.seeSaid('book a table for two at 9?');
    await ui.press('Deny');
    await ui.seeState('idle');

    await ui.press('Tell me how you work');
    await ui.press('never mind');
    await ui.seeSaid('Stopped · no skill had started');
  });
});
