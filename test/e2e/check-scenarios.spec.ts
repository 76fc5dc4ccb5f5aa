import { useCheck } from '../support/check';
import {
  DONE,
  type Script,
  call,
  calls,
  delta,
  finish,
  httpError,
  raw,
  say,
  stall,
} from '../support/scripted-model';

const rig = useCheck();

/** A file with one scenario of one turn, which starts at line 3. */
const oneTurn = (...lines: string[]) => `scenarios:\n  Mine:\n    - ${lines.join('\n      ')}\n`;
const FIGS = 'say: put figs on my shopping list';
const ADDS_FIGS =
  'calls: { skill: reminders.add_item, with: { item: figs, when: null }, returns: Added figs. }';
const add = (args: object | string) => call('reminders_add_item', args);
const figs = add({ item: 'Figs' });

describe('a scenario', () => {
  const cases: [string, string[], Script[], string, string][] = [
    ['a call is missing', [ADDS_FIGS], [], 'ok', 'did not call reminders.add_item with item "figs", no when'],
    ['an argument is wrong', [ADDS_FIGS], [add({ item: 'configs' })], 'ok', 'did not call'],
    [
      'an argument should be left out',
      [ADDS_FIGS],
      [add({ item: 'figs', when: 'at 5' })],
      'ok',
      'did not call',
    ],
    ['a call is not listed', [], [figs], 'ok', 'should not have called reminders.add_item {"item":"Figs"}'],
    ['a call is outside may_call', ['may_call: clock.now'], [figs], 'ok', 'should not have called'],
    [
      'Authority stopped a wrong call',
      [],
      [call('reminders_clear_list', { list: 'x' })],
      'ok',
      'should not have',
    ],
    [
      'bad arguments are never put right',
      ['may_call: reminders.add_item'],
      [add('{"item')],
      'ok',
      'could not run',
    ],
    ['the tool is made up', [], [call('buy_figs')], 'ok', 'buy_figs could not run'],
    ['the reply misses a phrase', ['reply_has: [figs, list]'], [], 'Figs!', 'should have "list"'],
    ['the reply misses a pattern', ['reply_has: /\\d+ figs/'], [], 'Figs!', 'should have /\\d+ figs/'],
    [
      'the reply has what it should lack',
      ['reply_lacks: /add(ed)?/'],
      [],
      'Added.',
      'should not say "Added"',
    ],
    ['there is no reply', ['reply_lacks: added'], [], '[[silence]]', 'gave no reply'],
  ];
  it.each(cases)('fails when %s', async (_name, expectations, plans, reply, fault) => {
    rig.model.onPlan(...plans).onAnswer(say(reply));
    const { passed, out } = await rig.play(oneTurn(FIGS, ...expectations));
    expect(out).toContain(fault);
    expect(out).toContain('0 of 1 passed');
    expect(passed).toBe(false);
  });

  it('passes when a slip is put right, or an allowed call is added', async () => {
    rig.model.onPlan(add({ thing: 'figs' }), calls(call('clock_now'), figs));
    expect(await rig.play(oneTurn(FIGS, ADDS_FIGS, 'may_call: clock.now'))).toMatchObject({ passed: true });
  });

  it('pairs each expected call with a call of its own, in any order', async () => {
    rig.model.onPlan(calls(figs, add({ item: 'dates' })));
    const expected = 'calls: [reminders.add_item, { skill: reminders.add_item, with: { item: figs } }]';
    expect(await rig.play(oneTurn(FIGS, expected))).toMatchObject({ passed: true });
  });

  it('fails when its message is not one for the model', async () => {
    const { passed, out } = await rig.play(oneTurn('say: never mind', 'may_be_silent: true', 'reply_has: x'));
    expect([passed, out]).toEqual([false, expect.stringMatching(/started no turn|should have "x"/)]);
  });
});

describe('what stands in for the model', () => {
  // The local planner makes this very call, and the summary alone would be a good reply.
  const file = oneTurn(
    FIGS,
    'may_call: { skill: reminders.add_item, returns: Added figs. }',
    'reply_has: figs',
  );

  it('passes no scenario as the local planner', async () => {
    rig.model.onRequest(({ isPlan }) =>
      isPlan ? httpError(400, 'x does not support tools') : say('Added figs.'),
    );
    const { passed, out } = await rig.play(file);
    expect([passed, out]).toEqual([false, expect.stringContaining('local planner stood in')]);
  });

  it('passes none as joined summaries', async () => {
    rig.model.onPlan(figs).onAnswer(httpError(401));
    const { passed, out } = await rig.play(file);
    expect([passed, out]).toEqual([false, expect.stringContaining('not written by the model')]);
  });

  it('passes none when the planner never stops', async () => {
    let count = 0;
    rig.model.onRequest(({ isPlan }) => (isPlan ? add({ item: `figs ${++count}` }) : say('Added figs.')));
    const { passed, out } = await rig.play(file);
    expect([passed, out]).toEqual([false, expect.stringContaining('own apology')]);
  });

  it('passes none when the turn runs out of time', async () => {
    rig.model.onPlan(stall());
    const { passed, out } = await rig.play(file, { TURN_TIMEOUT_MS: '200' });
    expect([passed, out]).toEqual([false, expect.stringContaining('TURN_TIMEOUT_MS')]);
  });

  it('is not tried when there is no model', async () => {
    const { passed, out } = await rig.play(file, { OPENAI_BASE_URL: undefined });
    expect([passed, out]).toEqual([false, expect.stringContaining('Set OPENAI_API_KEY or OPENAI_BASE_URL')]);
  });
});

describe('the model under test', () => {
  const shop = `without: [reminders.*, clock.now]
skills:
  shop.refund: { description: Refunds an order., arguments: { id: Its number. }, effect: write, policy: review }
`;
  const refund = 'calls: { skill: shop.refund, with: { id: 007 }, returns: Refunded 12 euros. }';

  it("has the deployment's persona and instructions, the file's skills, and canned results", async () => {
    rig.model.onPlan(call('weather_forecast', { location: 'Oslo' }));
    const forecast = 'calls: { skill: weather.forecast, returns: Frogs are falling. }';
    const env = {
      PERSONA: 'A pirate.',
      INSTRUCTIONS: 'Sell rum.',
      SKILLS_DENY: '*',
      MCP_CONFIG: 'missing.json',
    };
    expect(await rig.play(shop + oneTurn('say: weather in Oslo?', forecast), env)).toMatchObject({
      passed: true,
    });
    expect(rig.model.plans[0]!.toolNames.sort()).toEqual([
      'conversation_ask',
      'memory_forget',
      'memory_recall',
      'memory_remember',
      'shop_refund',
      'weather_forecast',
    ]);
    expect(rig.model.answers.at(-1)!.text).toMatch(/^(?=.*A pirate)(?=.*Sell rum)(?=.*Frogs are falling)/s);
  });

  it.each([
    ['approve: yes', 'Refunded 12 euros'],
    ['approve: false', 'declined'],
  ])('meets the real gate, with %s', async (approve, result) => {
    rig.model.onPlan(call('shop_refund', { id: '007' }));
    expect(await rig.play(shop + oneTurn('say: refund 007', refund, approve))).toMatchObject({
      passed: true,
    });
    expect(rig.model.plans.at(-1)!.toolResults).toEqual([expect.stringContaining(result)]);
  });

  it('gets all the messages of a turn before it answers, and nothing of another scenario', async () => {
    await rig.play(`${oneTurn('say: [I want figs, or rather dates]')}  Next:\n    - say: I want plums\n`);
    expect(rig.model.plans.map(({ text }) => text.match(/figs|dates|plums/g)?.at(-1))).toEqual([
      'dates',
      'plums',
    ]);
    expect(rig.model.plans[1]!.text).not.toContain('figs');
  });
});

describe('the report', () => {
  it('adds up the tokens that the server counted', async () => {
    const usage = {
      prompt_tokens: 3000,
      completion_tokens: 5,
      prompt_tokens_details: { cached_tokens: 100 },
    };
    rig.model.onRequest(() => raw(delta({ content: 'done' }), finish(), { choices: [], usage }, DONE));
    const { out } = await rig.play(oneTurn(FIGS));
    expect(out).toMatch(/^ok +1\/1 +Mine \([\d.]+ s, 6,010 tokens\)$/m);
    expect(out).toContain('Tokens: 6,000 in (200 cached), 10 out.');
  });

  it('shows what was sent and what came back, with nothing that a terminal would obey', async () => {
    rig.model.onPlan(add({ item: 'plums' })).onAnswer(say('Plums\x1b[2J\u202e\nok    2/2  forged'));
    const { out } = await rig.play(oneTurn(FIGS, ADDS_FIGS));
    expect(out).toMatch(
      /Line 3: "put figs.*Sent to the planner.*user +put figs.*Came back:\s+call +reminders.add_item {"item":"plums"}/s,
    );
    expect(out).toContain('Plums\\u001b[2J\\u202e ⏎ ok');
    expect(out).not.toContain('\x1b');
  });

  it('shows the scenario under way on a terminal', async () => {
    const { out } = await rig.play(oneTurn(FIGS), {}, true);
    expect(out).toMatch(/… +1\/1 +Mine[^\n]*\r[^\n]*ok/);
  });
});

describe('a scenario file', () => {
  const skill = (fields: string) => `skills:\n  a.b: { description: x, ${fields} }\n${oneTurn(FIGS)}`;

  it.each([
    ['', 'line 1: the file must have "scenarios:"'],
    ['scenarios: {}', 'line 1: "scenarios" is empty'],
    ['scenarios:\n  Mine: []', 'line 2: "Mine" is empty'],
    [`scenario: 1\n${oneTurn(FIGS)}`, 'line 1: "scenario" is not known here'],
    [oneTurn(FIGS, 'reply_haz: figs'), 'line 4: "reply_haz" is not known here. Use say, calls'],
    [oneTurn('reply_has: figs'), 'line 3: an item of "Mine" has no "say"'],
    [oneTurn(FIGS, 'reply_has:'), 'line 4: "reply_has" is empty'],
    [oneTurn(FIGS, 'reply_has: /(figs/'), 'line 4: Invalid regular expression'],
    [oneTurn(FIGS, 'approve: perhaps'), 'line 4: "approve" must be true or false'],
    [oneTurn(FIGS, FIGS), 'line 4: Map keys must be unique'],
    [oneTurn('say: note: buy figs'), /line 3: .*Put text in "quotes"/],
    [oneTurn('say: where is order #12?'), 'line 3: " #" starts a comment'],
    [`language:\u00a0en\n${oneTurn(FIGS)}`, /line 1: .*no-break space/],
    [`\`\`\`yaml\n${oneTurn(FIGS)}`, /line 1: .*backticks/],
    [oneTurn('say: *sighs*'), 'line 3: no anchor'],
    [oneTurn('say: !help me'), /line 3: .*Put text in "quotes"/],
    [oneTurn(FIGS, 'calls: reminders.add'), 'line 4: there is no skill "reminders.add"'],
    [
      oneTurn(FIGS, 'calls: { skill: clock.now, with: { place: x } }'),
      'line 4: clock.now has no argument "place"',
    ],
    [oneTurn(FIGS, 'calls: { skill: clock.now, returns: a, fails: b }'), 'line 4: a call has only one of'],
    [`without: lists.*\n${oneTurn(FIGS)}`, 'line 1: "lists.*" matches none of'],
    [`language: in English\n${oneTurn(FIGS)}`, 'line 1: "language" must be a tag'],
    [`skills:\n  clock.now: { description: x }\n${oneTurn(FIGS)}`, 'line 2: clock.now is built in'],
    [skill('policy: ask'), 'line 2: "policy" must be one of allow'],
    [
      skill('parameters: { type: object, properties: { a: { type: text } } }'),
      'line 2: "parameters" is not a valid',
    ],
    [skill('parameters: &a { type: object, properties: *a }'), 'line 2: "parameters" is not plain data'],
    [Buffer.from(oneTurn('say: café'), 'latin1'), 'line 3: save the file as UTF-8'],
  ])('is refused, with the line and the cause: %j', async (text, problem) => {
    const { passed, out } = await rig.play(text);
    expect(out).toMatch(problem);
    expect(passed).toBe(false);
    expect(rig.model.requests).toEqual([]);
  });

  it('is refused when it is missing, or a folder', async () => {
    expect((await rig.playFile(`${rig.folder}/none.yaml`)).out).toContain(
      'none.yaml: it cannot be read (ENOENT)',
    );
    expect((await rig.playFile(rig.folder)).out).toContain('it must be a file');
  });

  it.each(['utf8', 'utf16le'] as const)(
    'may be %s with a byte order mark, CRLF and comments',
    async (encoding) => {
      rig.model.onPlan(figs);
      const text = `\ufeff# Mine\n${oneTurn(`${FIGS} # the usual`, ADDS_FIGS)}`.replaceAll('\n', '\r\n');
      expect(await rig.play(Buffer.from(text, encoding))).toMatchObject({ passed: true });
    },
  );
});
