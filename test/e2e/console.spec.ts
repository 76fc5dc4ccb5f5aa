import { setTimeout } from 'node:timers/promises';
import { AuditChain } from '../../src/authority/audit-chain';
import { Conversations } from '../../src/conversation/conversations';
import { TYPING, consoleOn } from '../demo/console-page';
import { KEYS, withDatabase } from '../support/authority';
import { describeInBrowser, failedRequests } from '../support/browser';
import { useJsonFiles } from '../support/json-files';
import { PuppetSkill } from '../support/puppet-skill';
import { PREDICTIONS, type Script, call, gate, say, stall } from '../support/scripted-model';
import { type ServerOptions, useServers } from '../support/test-server';

const HOSTILE = '<img src=x onerror=alert(1)><script>alert(2)</script><u>"&amp;';

jest.setTimeout(60_000);
const start = useServers();
const jsonFile = useJsonFiles();

describeInBrowser('the console', (open) => {
  async function visit(options?: ServerOptions, context?: Parameters<typeof open>[1]) {
    const server = await start(options);
    const opened = await open(server.url, context);
    return { server, ...opened, ui: consoleOn(opened.page) };
  }

  it('shows a reaction before the model speaks, and tells cut-off work from a dropped draft', async () => {
    const { server, page, ui } = await visit();
    server.model
      .onPlan(stall(), call('weather_forecast', { location: 'Paris' }).using({ prompt_tokens: 1500 }))
      .onAnswer(stall());
    await ui.say("what's the weather in Oslo?");
    await ui.seeSaid('one sec');
    await page.getByRole('img', { name: 'The agent is working' }).waitFor();
    await page.getByText('there and back').waitFor();
    await ui.seeWork(/^answer draft.*ongoing/);

    server.model.onAnswer(say('Grey in Paris.'));
    await ui.say('actually, make it Paris');
    await ui.seeState('idle');
    await ui.seeSaid('Grey in Paris.');
    await ui.seeWork(/^answer\d/);
    await page.getByText(/^\d+ model calls · 1,500 tokens in · 1 tokens out/).waitFor();
    expect(await ui.rows('Deliberative').allTextContents()).toEqual(
      [
        /^plancut off by a new message/,
        /^answer draftcut off by a new message/,
        /^plan\d/,
        /^answer draftdropped: the plan called a skill/,
        /^grantweather.forecast, allowed by policy/,
        /^weather.forecastWeather for Paris/,
        /^plan\d/,
        /^answer\d/,
        /^reply“Grey in Paris.”/,
      ].map((row) => expect.stringMatching(row) as unknown),
    );
    expect(await ui.rows('Reflex').last().textContent()).toContain('steers, cuts off 2 calls');
    expect(await ui.log.getByRole('link', { name: /Open-Meteo/ }).getAttribute('href')).toBe(
      'https://open-meteo.com/',
    );
    expect(await page.getByText('Scripted demo').isVisible()).toBe(false);
  });

  it('holds, goes on, approves and stops by keyboard alone', async () => {
    const skill = new PuppetSkill('bank.pay', { policy: 'confirm', slow: true });
    const { server, page, ui } = await visit({ skills: [skill] });
    const planned = gate();
    server.model.onPlan(call('bank_pay', { to: 'Ana', amount: 40 }).after(planned));
    const pressKeysOn = async (name: string, direction = 'Tab') => {
      const focused = page.getByRole('button', { name, exact: true }).and(page.locator(':focus'));
      for (let presses = 0; presses < 20 && !(await focused.count()); presses++)
        await page.keyboard.press(direction);
      expect(await focused.count()).toBe(1);
      await page.keyboard.press('Enter');
    };
    await pressKeysOn('New conversation');
    await page.keyboard.type('pay Ana 40\n');
    await ui.seeState('working');
    await pressKeysOn('Hold');
    await ui.seeState('paused');
    await pressKeysOn('Go on');
    await ui.seeState('working');

    planned.open();
    const card = page.getByRole('group', { name: 'Approval for bank.pay' });
    await card.waitFor();
    expect(await card.locator('dt, dd').allTextContents()).toEqual(['to', 'Ana', 'amount', '40']);
    expect(skill.runs).toEqual([]);
    await pressKeysOn('Approve', 'Shift+Tab');
    await ui.seeWork(/^bank.pay.*ongoing/);
    await card.getByText('granted').waitFor();
    await page.keyboard.press('Escape');
    await ui.seeSaid('Stopped · unknown: bank.pay');
    await ui.seeWork(/^bank.paycut off by a stop/);
    await ui.seeWork(/^held\d/);

    await page.getByRole('tab', { name: 'Timeline' }).press('ArrowLeft');
    expect(await page.getByRole('tab', { selected: true }).and(page.locator(':focus')).textContent()).toBe(
      'Explain',
    );
  });

  it('follows a review past other turns and a handover, and answers it under a name', async () => {
    const skills = [new PuppetSkill('shop.refund', { policy: 'review' }), new PuppetSkill('shop.note')];
    const { server, page, ui } = await visit({ skills, env: { VALUES: 'be kind', VALUES_CHECK: 'true' } });
    server.model.onRequest(({ system }) => (system.includes('go against') ? say('no') : undefined));
    server.model.onPlan(call('shop_refund')).onAnswer(say('Noted.'));
    await page.getByLabel('Speak as').fill('Ana');
    await ui.say('refund my order');
    await ui.seeState('awaiting approval');
    server.model.onPlan(call('shop_note'));
    await ui.say('note my new address');
    await ui.seeWork(/^values checkshop.note: clear/);
    await ui.seeWork('reply“Noted.”');
    await ui.seeState('awaiting approval');
    expect(await ui.rows('Reflex').allTextContents()).toEqual([
      expect.stringContaining('note my new address'),
    ]);

    const id = (await page.locator('#conversation-name').textContent())!;
    const conversations = server.app.get(Conversations);
    await conversations.handOver(id, 'staff');
    await conversations.announce(id, { id: '1', text: 'Looking.', author: HOSTILE });
    await conversations.handOver(id, 'agent');
    for (const text of ['Handed to staff', `${HOSTILE} (staff)`, 'Handed back'])
      await ui.log.getByText(text).waitFor();
    await ui.log.getByLabel('Your name').fill('Sam');
    await ui.press('Approve');
    await ui.seeWork(/^grantshop.refund, approved by Sam/);
    await ui.seeState('idle');
    expect((await server.chat({}, { id }).sync()).of('approval').at(-1)?.answered_by).toBe('Sam');
  });

  it('chats under a profile, shows a read that ran ahead and a rule, and marks what comes unseen', async () => {
    const order = Object.assign(new PuppetSkill('order.find', { effect: 'read', slow: true }), {
      predict: (text: string) => (text.startsWith('order') ? { n: 1 } : undefined),
    });
    const rule = { skill: 'bank.pay', when: 'args.amount > 50', policy: 'confirm', reason: 'over 50' };
    const { server, page, ui } = await visit({
      skills: [order, new PuppetSkill('bank.pay')],
      env: { ...PREDICTIONS, PROFILES: jsonFile({ butler: {} }), POLICY_RULES: jsonFile([rule]) },
    });
    await page.getByText('This is an AI assistant.').waitFor();
    await page.getByLabel('Profile').selectOption('butler');
    const planned = gate();
    server.model.onPlan(call('order_find', { n: 1 }).after(planned)).onAnswer(stall());
    await ui.say(`order 1${'\nplease'.repeat(50)}`);
    await ui.seeWork(/^answer draft.*ongoing/);
    server.model.onAnswer(say('Found.'));
    order.runs[0]!.finish();
    await ui.seeWork('begun before the read came in');
    planned.open();
    await ui.seeWork(/^order.findran ahead of the plan/);
    await ui.seeState('idle');
    const id = (await page.locator('#conversation-name').textContent())!;
    expect((await server.chat({}, { id }).view()).profile).toBe('butler');

    await page.evaluate('document.getElementById("transcript").scrollTop = 0');
    server.model.onPlan(call('bank_pay', { amount: 70 }));
    await server.chat({}, { id }).say('pay 70');
    await ui.seeWork('bank.pay: pending · raised by the rule “over 50”');
    await ui.press('New messages below');
    await page.getByText('New messages below').waitFor({ state: 'hidden' });
  });

  describe('after a read that ran ahead', () => {
    async function askForOrder(slow: boolean, ...plans: Script[]) {
      const order = Object.assign(new PuppetSkill('order.find', { effect: 'read', slow }), {
        predict: () => ({ n: 1 }),
      });
      const { server, ui } = await visit({ skills: [order], env: PREDICTIONS });
      server.model.onPlan(...plans).onAnswer(say('First.'));
      await ui.say('order 1');
      const answers = () =>
        ui
          .rows('Deliberative')
          .filter({ hasText: /^answer/ })
          .allTextContents();
      if (!slow) return { ui, answers };
      await ui.seeWork(/^answer draft\d/);
      server.model.onAnswer(say('Second.'));
      order.runs[0]!.finish();
      await ui.seeWork('begun before the read came in');
      return { ui, answers };
    }

    it('shows a draft that outlasts a second plan as the answer', async () => {
      const { ui, answers } = await askForOrder(false, call('order_find', { n: 1 }), say(''));
      await ui.seeWork('reply“First.”');
      await ui.seeWork(/^answer\d/);
      expect(await answers()).toHaveLength(1);
    });

    it('does not call the second draft the answer when the first was sent', async () => {
      const planned = gate();
      const { ui, answers } = await askForOrder(true, say('').after(planned), stall());
      planned.open();
      await ui.seeWork('reply“First.”');
      await ui.seeState('idle');
      const undecided: unknown = expect.stringMatching(/^answer draftone of the two drafts was sent/);
      expect(await answers()).toEqual([undecided, undecided]);
    });

    it('calls the second draft the answer when its plan ran on', async () => {
      const [first, second] = [gate(), gate()];
      const plans = [call('order_find', { n: 1 }).after(first), say('').after(second)];
      const { ui, answers } = await askForOrder(true, ...plans);
      first.open();
      await ui.seeWork(/^plan\d/);
      await setTimeout(150);
      second.open();
      await ui.seeWork('reply“Second.”');
      await ui.seeWork(/^answer\d/);
      expect((await answers())[0]).toMatch(/^answer draftdropped/);
    });
  });

  it('keeps one card for a question whose deadline moves', async () => {
    const { server, page, ui } = await visit({
      skills: [new PuppetSkill('bank.pay', { policy: 'confirm' })],
    });
    server.model.onPlan(call('bank_pay'));
    await ui.say('pay it');
    await ui.seeState('awaiting approval');
    await page.getByLabel('Speak as').fill('Bo');
    await ui.say('where is my order?');
    await ui.press('Stop');
    await ui.seeState('idle');
    expect(await page.getByRole('group', { name: 'Approval for bank.pay' }).count()).toBe(1);
  });

  it('keeps text from people, models and tools as text, and fits a phone', async () => {
    const skill = new PuppetSkill('notes.save', { policy: 'confirm' });
    Object.assign(skill, { description: HOSTILE });
    const phone = { viewport: { width: 360, height: 640 }, colorScheme: 'dark' } as const;
    const { server, page, ui } = await visit({ skills: [skill], env: { PERSONA: HOSTILE } }, phone);
    server.model
      .onPlan(call('notes_save', { [HOSTILE]: HOSTILE, file: 'a\u202etxt.exe' }))
      .onAnswer(say(HOSTILE));
    const chat = server.chat({ speaker: HOSTILE, pace: 'none' }, { id: `${HOSTILE}/?#` });
    await chat.say(`${HOSTILE}${'w'.repeat(300)}`);
    const expectText = async (scope: typeof ui.log) => {
      await scope.getByText(HOSTILE).filter({ visible: true }).first().waitFor();
      expect(await page.locator('main :is(img, script, u)').count()).toBe(0);
      expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(360);
    };

    await (await ui.tab('Conversations')).getByRole('link', { name: HOSTILE }).click();
    await ui.press('Join as a user');
    await ui.tab('Timeline');
    await ui.log.getByRole('definition').getByText('a\\u{202e}txt.exe').waitFor();
    await page.getByLabel('Speak as').fill(HOSTILE);
    await ui.press('Approve');
    await chat.ended();
    await server.app.get(Conversations).addReflection(chat.id, HOSTILE);
    await ui.seeWork(`reflection${HOSTILE}`);
    await ui.seeWork(`reply“${HOSTILE}”`);
    await expectText(ui.log);
    for (const name of ['Timeline', 'Conversations', 'Skills', 'Audit', 'Settings'])
      await expectText(await ui.tab(name));
    const explain = await ui.tab('Explain');
    await explain.getByLabel('Text to explain').fill(HOSTILE);
    await ui.press('Explain');
    await expectText(explain.locator('.bubbles'));
  });

  it('asks for a key, keeps it out of URLs, and tells a client key what it cannot see', async () => {
    const { server, page, ui, errors, requests } = await visit({ env: KEYS });
    const prompt = page.getByRole('dialog', { name: 'Enter a key' });
    const enter = async (reason: string, key: string) => {
      await prompt.getByText(reason).waitFor();
      await page.keyboard.type(`${key}\n`);
    };
    await enter('This server needs a key.', 'wrong-key');
    await enter('did not accept that key', 'client-key');
    server.model.onPlan(call('clock_now'));
    await ui.say('what time is it?');
    await ui.seeWork(/^clock.now/);
    await ui.seeWork(/^reply/);
    await page.getByText('need an admin key').waitFor();
    await (await ui.tab('Skills')).getByText('Your key is not an admin key').waitFor();

    await ui.press('Key');
    await enter('Use a key from', 'admin-key');
    await page.getByRole('row', { name: /reminders.clear_list.*confirm/ }).waitFor();
    const settings = await ui.tab('Settings');
    await settings.getByRole('searchbox').pressSequentially('admin keys', TYPING);
    await page.reload();
    await settings.getByText(/^ADMIN_KEYS\*{8}.+Default: unset$/).waitFor();
    expect(await settings.getByRole('heading').allTextContents()).toEqual(['Keys']);
    await ui.tab('Timeline');
    await ui.seeWork(/^grant/);
    expect(
      await page.evaluate('[sessionStorage["twospeed.key"], localStorage.length, document.cookie]'),
    ).toEqual(['admin-key', 0, '']);
    expect([page.url(), ...requests].join()).not.toMatch(/-key/);

    await ui.press('Key');
    await ui.press('Forget key');
    await prompt.getByText('This server needs a key.').waitFor();
    expect(await page.locator('main').textContent()).not.toMatch(/ADMIN_KEYS|clear_list|what time is it/);
    await ui.press('Cancel');
    await page.locator('#connection').getByText('Use Key, above').waitFor();
    expect(failedRequests(errors)).toMatch(/401.*403/);
  });

  it('keeps a message that could not be sent, and carries on after a restart, also with a new database', async () => {
    const { server, page, ui, errors, requests } = await visit();
    server.model.onAnswer(({ lastUser }) => say(`Heard ${lastUser}.`));
    await ui.say('one');
    await ui.seeSaid('Heard one.');
    await ui.seeState('idle');

    await server.app.close();
    await ui.say('two');
    await page.getByRole('alert').getByText('The server cannot be reached.').waitFor();
    expect(await ui.message.inputValue()).toBe('two');
    await server.boot({ PORT: new URL(server.url).port });
    await ui.press('Send');
    await ui.seeSaid('Heard two.');
    expect(await ui.log.locator('p').allTextContents()).toEqual(['one', 'Heard one.', 'two', 'Heard two.']);
    expect(requests).toContainEqual(expect.stringMatching(/events\?after=[1-9]/));
    expect(failedRequests(errors)).toContain('ERR_CONNECTION');

    await page.getByLabel('Turn', { exact: true }).selectOption({ label: 'one' });
    await ui.seeWork('Heard one.');
    await ui.say('three');
    await ui.seeWork('Heard three.');

    await server.app.close();
    await start({ env: { PORT: new URL(server.url).port }, model: false });
    await page.getByText('no longer on the server').waitFor();
    await ui.say('add figs to my shopping list');
    await ui.seeWork(/^reply/);
    failedRequests(errors);
  });

  it('verifies, pages and filters the audit chain, and explains a text', async () => {
    const { server, ui } = await visit({ model: false });
    await server.chat({ pace: 'none' }).ask('add figs to my shopping list');
    await (await ui.tab('Audit')).getByText(/^verified2 entries/).waitFor();
    for (let count = 0; count < 50; count++)
      await server.app.get(AuditChain).appendAlone({ kind: 'erasure', conversation_id: 'gone' });
    const audit = await ui.tab('Audit');
    await ui.press('Older');
    await audit.getByRole('row', { name: /^1 grant/ }).waitFor();
    await ui.press('Newer');
    await audit.getByRole('row', { name: /^52 erasure/ }).waitFor();
    await audit.getByLabel('Kind').selectOption('grant');
    await audit
      .getByRole('row', { name: /^1 grant/ })
      .getByRole('link')
      .click();
    await ui.seeSaid('add figs');
    withDatabase(server, (database) => database.exec('update audit set at = 0 where position = 2'));
    await (await ui.tab('Audit')).getByText('Entry 2 is bad').waitFor();

    const explain = await ui.tab('Explain');
    await explain.getByLabel('Text to explain').fill('never mind');
    await ui.press('Explain');
    expect(await explain.getByRole('definition').first().textContent()).toBe('cancel');
  });
});
