import { Conversations } from '../../src/conversation/conversations';
import { TYPING, consoleOn } from '../demo/console-page';
import { describeInBrowser, failedRequests } from '../support/browser';
import { PuppetSkill } from '../support/puppet-skill';
import { call, say, stall } from '../support/scripted-model';
import { type ServerOptions, useServers } from '../support/test-server';

jest.setTimeout(60_000);
const start = useServers();

describeInBrowser('the console, at work', (open) => {
  async function visit(options?: ServerOptions, context?: Parameters<typeof open>[1]) {
    const server = await start(options);
    const opened = await open(server.url, context);
    return { server, ...opened, ui: consoleOn(opened.page) };
  }

  it('counts reviews in its title, and answers them under a name, with a reason, on a phone', async () => {
    const skill = new PuppetSkill('shop.refund', { policy: 'review' });
    const { server, page, ui } = await visit({ skills: [skill] }, { viewport: { width: 390, height: 700 } });
    const ask = async (speaker: string, amount: number) => {
      server.model.onPlan(call('shop_refund', { amount }));
      const chat = server.chat({ speaker, pace: 'none' });
      await chat.say('refund me');
      await chat.until('approval');
      return chat;
    };
    const ana = await ask('<u>Ana', 120);
    const inbox = await ui.tab('Inbox');
    expect((await inbox.boundingBox())?.y).toBeLessThan(200);
    const card = (speaker: string) =>
      inbox.getByRole('group', { name: 'Approval' }).filter({ hasText: speaker });
    await card('<u>Ana').getByRole('button', { name: 'Approve' }).click();
    expect(await page.title()).toBe('(1) twospeed console');
    expect(await card('<u>Ana').locator('dt, dd').allTextContents()).toEqual(['amount', '120']);

    // With no name, Approve has only moved the focus there. Another review arrives during the typing.
    await page.keyboard.type('Sam', TYPING);
    await page.keyboard.press('Tab');
    const [bo] = await Promise.all([ask('Bo', 70), page.keyboard.type('it came dead\n', TYPING)]);
    await card('Bo').waitFor();
    expect([await page.title(), skill.runs]).toEqual(['(2) twospeed console', []]);
    await card('<u>Ana').getByRole('button', { name: 'Approve' }).dblclick();
    await card('Bo').getByRole('button', { name: 'Decline' }).press('Enter');
    await Promise.all([
      ana.ended(),
      bo.ended(),
      page.getByRole('tab', { name: 'Inbox', exact: true }).waitFor(),
    ]);
    expect([ana, bo].map((chat) => chat.of('approval').at(-1))).toMatchObject([
      { state: 'granted', answered_by: 'Sam', reason: 'it came dead' },
      { state: 'denied', answered_by: 'Sam' },
    ]);
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(390);
  });

  it("does nothing in someone's conversation until it is taken over, and keeps a draft with it", async () => {
    const { server, page, ui } = await visit();
    server.model.onPlan(stall());
    const ana = server.chat({ speaker: 'Ana' });
    await ana.say('where is my order?');
    await ui.message.fill('my own');
    await (await ui.tab('Conversations')).getByRole('link', { name: 'Ana' }).click();
    await ui.seeState('working');
    await ui.message.pressSequentially('oops\n', TYPING);
    await page.keyboard.press('Escape');
    expect([await ui.message.inputValue(), (await ana.sync()).of('receipt').length]).toEqual(['', 1]);

    await ui.press('Take over');
    await page.locator('.staff-name:focus').pressSequentially('Sam', TYPING);
    await ui.seeState('with staff');
    await ui.message.pressSequentially('On it.\nNext', TYPING);
    await ui.press('Back to my chat');
    expect(await ui.message.inputValue()).toBe('my own');
    await (await ui.tab('Inbox')).getByRole('link', { name: 'Ana' }).click();
    await page.reload();
    await ui.seeSaid('On it.');
    expect(await ui.message.inputValue()).toBe('Next');
    await ui.press('Hand back');
    await ui.seeSaid('Handed back');
    expect((await ana.sync()).of('bubble').filter(({ author }) => author)).toMatchObject([
      { text: 'On it.', author: 'Sam' },
    ]);
    expect(ana.of('message')).toHaveLength(1);
  });

  it('finds a person, erases their memories and conversation, and clears one erased elsewhere', async () => {
    const { server, page, ui } = await visit({ model: false });
    const [ana, bo] = [
      server.chat({ speaker: 'Ana', pace: 'none' }),
      server.chat({ speaker: 'Bo', pace: 'none' }),
    ];
    await ana.ask("remember that I'm vegetarian");
    await bo.ask('hello');
    const list = await ui.tab('Conversations');
    await list.getByRole('link', { name: 'Bo' }).click();
    await ui.seeSaid('hello');
    await server.app.get(Conversations).erase(bo.id);
    await list.getByRole('searchbox').pressSequentially('veget', TYPING);
    await page.getByText('no longer on the server').waitFor();
    await list.getByRole('link', { name: 'Ana' }).click();
    await ui.seeSaid('vegetarian');

    await ui.press('Data');
    const dialog = page.getByRole('dialog', { name: 'Stored data' });
    await dialog.getByText("I'm vegetarian").waitFor();
    await ui.press('Erase these memories');
    await ui.press('Erase for good');
    await dialog.getByText('Nothing.').waitFor();
    await ui.press('Erase this conversation');
    await page.keyboard.press('Enter');
    expect((await server.request('GET', `${ana.path}/events`)).body.events).not.toEqual([]);
    await ui.press('Erase this conversation');
    await ui.press('Erase for good');
    await list.getByText('None found.').waitFor();
    expect(await ui.log.textContent()).toBe('');
    expect((await server.request('GET', `${ana.path}/events`)).body.events).toEqual([]);
  });

  it('sends once when answers are lost, keeps its speaker, and lets go of its stream while hidden', async () => {
    const { server, page, ui, errors } = await visit({
      skills: [new PuppetSkill('bank.pay', { policy: 'confirm' })],
    });
    server.model.onPlan(call('bank_pay')).onAnswer(say('Paid.'));
    await page.route(/\/events$/, (route) => route.fetch().then(() => route.abort()), { times: 2 });
    await page.getByLabel('Speak as').fill('Ana');
    await ui.say('pay it');
    await page.getByText('The server cannot be reached.').waitFor();
    await page.reload();
    await ui.press('Send');
    await page.getByText('there and back').waitFor();
    const approve = page.getByRole('button', { name: 'Approve' });
    await approve.waitFor();

    const hide = (hidden: boolean) =>
      page.evaluate(`Object.defineProperty(document, 'hidden', { value: ${hidden}, configurable: true });
        document.dispatchEvent(new Event('visibilitychange'))`);
    await Promise.all([
      page.waitForEvent('requestfailed', (request) => request.url().includes('events?')),
      hide(true),
    ]);
    await approve.dblclick();
    await hide(false);
    await ui.seeSaid('Paid.');
    expect(await ui.log.locator('.person p').allTextContents()).toEqual(['pay it']);
    expect(failedRequests(errors)).not.toContain('status of');
  });
});
