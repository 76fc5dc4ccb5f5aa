import { PuppetSkill } from '../support/puppet-skill';
import { DONE, call, delta, finish, httpError, raw, say, stall } from '../support/scripted-model';
import { type TestServer, useServers } from '../support/test-server';

const start = useServers();
const OPENER_AND_BURST = 'oh no\n\nThat sounds like a long day.\n\nTell me what happened.';
const QUICK_BURST = { MIN_BURST_DELAY_MS: '50' };

/** Each series by its name and labels, with no prefix. */
async function scrape(server: TestServer) {
  const { text } = await server.request('GET', '/metrics');
  const samples = [...text.matchAll(/^twospeed_(.+) (\S+)$/gm)];
  return Object.fromEntries(samples.map(([, series, value]) => [series!, Number(value)]));
}

describe('/metrics', () => {
  it("is for admins, in Prometheus's format, with the process's own figures", async () => {
    const server = await start({ env: { ADMIN_KEYS: 'admin', API_KEYS: 'client' } });
    expect((await server.request('GET', '/metrics')).status).toBe(401);
    expect((await server.request('GET', '/metrics', undefined, { key: 'client' })).status).toBe(403);
    const { headers, text } = await server.request('GET', '/metrics', undefined, { key: 'admin' });
    expect(headers.get('content-type')).toMatch(/^text\/plain; version=0\.0\.4/);
    expect(text).toMatch(/^process_resident_memory_bytes \d+$/m);
  });

  it('times a turn and counts its receipts, grants and drafts, for its own application only', async () => {
    const [server, other] = [await start({ env: QUICK_BURST }), await start()];
    server.model.onPlan(call('clock_now')).onAnswer(say(OPENER_AND_BURST));
    const chat = server.chat();
    await chat.ask('what time is it', { seq: 5 });
    await chat.post({ text: 'late', seq: 2 });

    const figures = await scrape(server);
    expect(figures).toMatchObject({
      reflex_latency_seconds_count: 2,
      'receipts_total{disposition="accepted"}': 1,
      'receipts_total{disposition="stale"}': 1,
      'turns_total{state="completed"}': 1,
      'grants_total{skill="clock.now",policy="allow"}': 1,
      'wasted_work_total{kind="discarded_draft"}': 1,
      'model_call_seconds_count{purpose="plan",outcome="completed"}': 2,
      'replies_total{via="timed_turn",path="burst"}': 1,
      active_turns: 0,
    });
    const asked = Date.parse(chat.of('message')[0]!.at);
    const replies = chat.of('bubble').filter(({ kind }) => kind === 'reply');
    expect(figures.first_bubble_seconds_sum).toBeCloseTo((Date.parse(replies[0]!.at) - asked) / 1000, 3);
    expect(figures.last_bubble_seconds_sum).toBeCloseTo((Date.parse(replies[2]!.at) - asked) / 1000, 3);
    expect(await scrape(other)).toMatchObject({ reflex_latency_seconds_count: 0 });
  });

  it('counts each reply once, by its path, and none that could not have been split', async () => {
    const server = await start({ env: QUICK_BURST });
    server.model.onAnswer(say(OPENER_AND_BURST));
    await server.chat().ask('hello', { pace: 'none' });
    await server.request('POST', '/edge/message', { thread_id: 't', sender: 'ana', filtered_text: 'hello' });
    server.model.onAnswer(say('Just the one line.'));
    await server.chat().ask('hello');

    await scrape(server);
    const replies = Object.entries(await scrape(server)).filter(
      ([name, n]) => /^replies/.test(name) && n > 0,
    );
    expect(Object.fromEntries(replies)).toEqual({
      'replies_total{via="edge_request",path="burst"}': 1,
      'replies_total{via="timed_turn",path="single"}': 1,
    });
  });

  it('shows what is running and waiting, and then what a steer and a cancel threw away', async () => {
    const server = await start({ env: { MODEL_MAX_CONCURRENCY: '1' } });
    server.model.onPlan(stall(), stall());
    const chat = server.chat({ speaker: 'Ana' });
    await chat.say('plan a trip to Oslo');
    await server.model.planAt(0);
    await chat.say('make that Bergen');
    await server.model.planAt(1);
    await chat.say('and what about my trip', { speaker: 'Ben' });
    expect(await scrape(server)).toMatchObject({ active_turns: 1, queue_depth: 1, model_queue_depth: 1 });

    await chat.send('cancel', { speaker: 'Ben' });
    await chat.ended((await chat.send('cancel', { speaker: 'Ana' })).turn_id);
    const cutOff = chat.of('receipt').reduce((sum, { receipt }) => sum + receipt.cancelled_work_units, 0);
    expect(cutOff).toBeGreaterThanOrEqual(2);
    expect(await scrape(server)).toMatchObject({
      cancelled_work_units_total: cutOff,
      'wasted_work_total{kind="replaced_plan"}': 1,
      'model_call_seconds_count{purpose="plan",outcome="aborted"}': 2,
      'turns_total{state="cancelled"}': 2,
      active_turns: 0,
      queue_depth: 0,
    });
  });

  it('counts the bubbles that a cancel withdrew', async () => {
    const server = await start();
    server.model.onAnswer(stall('One.\n\nTwo.\n\nThree.\n\nAnd'));
    const chat = server.chat({ pace: 'delivered' });
    await chat.say('count for me');
    await chat.bubble('reply');
    await chat.ended((await chat.send('cancel')).turn_id);
    expect(await scrape(server)).toMatchObject({ 'wasted_work_total{kind="withdrawn_bubble"}': 2 });
  });

  it('counts a refusal, does not time a wait for a person, and has no word of theirs or the model', async () => {
    const server = await start({ skills: [new PuppetSkill('bank.pay', { policy: 'confirm' })] });
    server.model.onPlan(call('zebra_tool'), call('bank_pay', { to: 'zebra' }));
    const chat = server.chat({ speaker: 'zebra' }, { id: 'zebra' });
    await chat.say('pay the zebra');
    await chat.until('approval');
    await chat.ask('no');

    expect(await scrape(server)).toMatchObject({
      'refusals_total{reason="approval_denied"}': 1,
      'turns_total{state="completed"}': 1,
      first_bubble_seconds_count: 0,
      last_bubble_seconds_count: 0,
    });
    expect((await server.request('GET', '/metrics')).text).not.toContain('zebra');
  });

  it('counts fallbacks', async () => {
    const server = await start({ model: false });
    await server.chat().ask('add figs to my shopping list');
    const rejecting = await start();
    rejecting.model.onRequest(() => httpError(401));
    await rejecting.chat().ask('hello');

    expect(await scrape(server)).toMatchObject({
      'fallbacks_total{to="local_planner"}': 1,
      'fallbacks_total{to="plain_answer"}': 1,
    });
    expect(await scrape(rejecting)).toMatchObject({ 'fallbacks_total{to="apology"}': 1 });
  });
});

describe('tokens', () => {
  const usage = (prompt_tokens: unknown, completion_tokens: unknown) => ({
    choices: [],
    usage: { prompt_tokens, completion_tokens },
  });

  it("are the server's last sound figures for each call", async () => {
    const server = await start();
    server.model.onPlan(raw(finish(), usage(-1, 'many'), DONE));
    server.model.onAnswer(raw(usage(40, 1), delta({ content: 'Hello.' }), finish(), usage(40, 3), DONE));
    await server.chat().ask('hi');
    const tokens = Object.entries(await scrape(server)).filter(([name]) => name.startsWith('model_tokens'));
    expect(Object.fromEntries(tokens)).toEqual({
      'model_tokens_total{purpose="answer",direction="input"}': 40,
      'model_tokens_total{purpose="answer",direction="output"}': 3,
    });
  });

  it.each([
    httpError(400, 'Unrecognized request argument supplied: stream_options'),
    httpError(400, { error: { message: 'Not supported.', param: 'include_usage' } }),
    httpError(422, { detail: [{ type: 'extra_forbidden', loc: ['body', 'stream_options'] }] }),
  ])('are no longer asked of a server that refuses the field (%#)', async (refusal) => {
    const server = await start({ env: { RESPONSE_OVERLAP: 'false' } });
    server.model.onRequest(({ body }) => ('stream_options' in body ? refusal : undefined));
    expect(await server.chat().ask('hi')).toEqual(['ok']);
    expect(server.model.requests.map(({ body }) => 'stream_options' in body)).toEqual([true, false, false]);
  });
});
