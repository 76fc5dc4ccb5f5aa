import { PuppetSkill } from '../support/puppet-skill';
import { HANG_UP, call, calls, delta, gate, httpError, raw, say, stall } from '../support/scripted-model';
import { useServers } from '../support/test-server';

const start = useServers();
const addFigs = call('reminders_add_item', { item: 'figs', list: 'shopping' });

describe('with no model', () => {
  it('keeps a list over a restart', async () => {
    const server = await start({ model: false });
    const chat = server.chat();
    await chat.ask('put figs on my shopping list');
    await server.restart();
    expect(await chat.ask("what's on my shopping list?")).toEqual([expect.stringContaining('figs')]);
  });

  it('says plainly that it has none, and runs nothing', async () => {
    const chat = (await start({ model: false })).chat();
    expect(await chat.ask('write me a poem about figs')).toEqual([
      expect.stringContaining('no language model'),
    ]);
    expect(chat.of('skill')).toEqual([]);
  });

  it('takes a place for an answer when the forecast has asked for one', async () => {
    const chat = (await start({ model: false })).chat();
    expect(await chat.ask("what's the weather tomorrow?")).toEqual([expect.stringContaining('Which place')]);
    expect(await chat.ask('Oslo')).toEqual([expect.stringMatching(/Oslo.*tomorrow|tomorrow.*Oslo/i)]);
    expect(await chat.ask('Paris')).toEqual([expect.stringContaining('no language model')]);
  });

  it('drops a write that is corrected, and says so', async () => {
    const chat = (await start({ model: false })).chat();
    await chat.say('clear my shopping list');
    await chat.until('approval');
    await chat.say('no, clear my todo list');
    expect((await chat.until('approval', ({ state }) => state === 'pending', 1)).arguments).toEqual({
      list: expect.stringMatching(/^to.?do/),
    });
    await chat.ask('yes');
    expect(chat.texts('reply').at(-1)).toBe("I didn't clear the shopping list.");
  });

  it('keeps up with a person who changes their mind while it is still speaking', async () => {
    const chat = (await start({ model: false })).chat({ pace: 'delivered' });
    const texts = [
      'add milk to my shopping list',
      'remove milk from my shopping list',
      'add milk to my shopping list',
      "what's on my shopping list",
      'tell me a joke',
    ];
    for (const [index, text] of texts.entries()) {
      await chat.say(text);
      const { bubble_id } = await chat.bubble('reply', index);
      await chat.send('interrupt');
      await chat.send('delivered', { bubble_id });
    }
    expect(chat.of('turn').every(({ turn_id }) => turn_id === 't_1')).toBe(true);
    expect(chat.texts('reply')).toEqual(
      [/^Added/, /^Removed/, /^Added/, /milk/, /no language model/].map(
        (text) => expect.stringMatching(text) as string,
      ),
    );
  });

  it('says "done" when only hidden skills ran, and sorry when one failed', async () => {
    const chat = (await start({ model: false, env: { SKILLS_HIDDEN: 'reminders.*' } })).chat();
    expect(await chat.ask('put figs on my shopping list')).toEqual(['Done.']);
    expect(await chat.ask('remove dates from my shopping list')).toEqual([expect.stringMatching(/^Sorry/)]);
  });
});

describe('a turn', () => {
  it('reacts before the model has answered, then runs the skill and answers', async () => {
    const server = await start();
    const slowPlan = gate();
    server.model.onPlan(addFigs.after(slowPlan)).onAnswer(say('figs are on the list'));
    const chat = server.chat({ speaker: 'Ana' });

    const { receipt, reflex, cursor } = await chat.say('add figs to my shopping list', { id: 'm1' });
    expect(receipt).toEqual({
      sequence: 1,
      event: 'message',
      read_as: 'message',
      disposition: 'accepted',
      actions: ['acknowledge', 'forward_to_reasoner'],
      queued: 1,
      cancelled_work_units: 0,
      authority: 'none',
    });
    slowPlan.open();
    await chat.ended();

    expect(chat.events).toMatchObject([
      { type: 'message', cursor: cursor + 1, id: 'm1', speaker: 'Ana', text: 'add figs to my shopping list' },
      { type: 'receipt', receipt },
      { type: 'bubble', kind: 'reflex', ...reflex! },
      { type: 'turn', state: 'working' },
      { type: 'skill', skill_id: 'reminders.add_item', status: 'success' },
      { type: 'bubble', kind: 'reply', text: 'figs are on the list' },
      { type: 'turn', state: 'completed', message_ids: ['m1'] },
    ]);
  });

  it('gives one answer for several skills, with every summary but the hidden ones', async () => {
    const server = await start({
      env: { SKILLS_HIDDEN: 'clock.*', PERSONA: 'a pirate', VALUES: '- no smoking' },
    });
    server.model.onPlan(
      calls(addFigs, call('weather_forecast', { location: 'Oslo' }), call('clock_now', {})),
    );
    const chat = server.chat({ speaker: '+15555550123', speaker_name: 'Ana' });

    expect(await chat.ask('add figs, and tell me the weather in Oslo and the time')).toEqual(['ok']);
    const [figs, weather, time] = chat
      .of('skill')
      .toSorted((a, b) => a.call_id.localeCompare(b.call_id))
      .map(({ summary }) => JSON.stringify(summary));
    const { text, body } = server.model.answers.findLast((request) => request.system.includes('Your voice'))!;
    for (const part of [figs, weather, 'a pirate', 'no smoking', '"Ana"', chat.texts('reflex')[0]]) {
      expect(text).toContain(part);
    }
    expect(JSON.stringify(body)).not.toContain('clock.now');
    expect(text).not.toContain(time);
    expect(server.model.plans[1]!.toolResults).toHaveLength(3);
  });

  it("keeps a hidden skill's earlier results from the Response Agent, but not from the planner", async () => {
    const server = await start({ skills: [new PuppetSkill('safe.open')], env: { SKILLS_HIDDEN: 'safe.*' } });
    server.model.onPlan(call('safe_open', { code: 'swordfish' }));
    const chat = server.chat();
    await chat.ask('open the safe');
    await chat.ask('how are you');
    expect(JSON.stringify(server.model.plans.at(-1)!.body)).toContain('swordfish');
    expect(JSON.stringify(server.model.answers.at(-1)!.body)).not.toMatch(/swordfish|safe[._:]/);
  });

  it('drafts the answer beside the planner, and shows it only once the planner has asked for nothing', async () => {
    const server = await start();
    const slowPlan = gate();
    server.model.onPlan(say('done').after(slowPlan)).onAnswer(say('one\n\ntwo'));
    const chat = server.chat();
    await chat.say('hello');
    await (
      await server.model.answerAt(0)
    ).closed;
    expect((await chat.sync()).texts('reply')).toEqual([]);
    slowPlan.open();
    await chat.ended();
    expect(chat.texts('reply')).toEqual(['one', 'two']);
    expect(server.model.requests).toHaveLength(2);
  });

  it('aborts the draft when the planner calls a skill', async () => {
    const server = await start();
    server.model.onPlan(async () => (await server.model.answerAt(0), addFigs));
    server.model.onAnswer(({ notes }) =>
      notes.includes('reminders.add_item') ? say('added') : say(['no\n\n', gate()]),
    );
    expect(await server.chat().ask('add figs')).toEqual(['added']);
    await server.model.answers[0]!.closed;
    expect(server.model.answers[0]!.hungUp).toBe(true);
  });

  it('with RESPONSE_OVERLAP=false, asks for the answer once, at the end', async () => {
    const server = await start({ env: { RESPONSE_OVERLAP: 'off' } });
    server.model.onPlan(addFigs);
    await server.chat().ask('add figs');
    expect(server.model.requests.map(({ isPlan }) => isPlan)).toEqual([true, true, false]);
  });

  it('may say nothing, but only when no skill ran', async () => {
    const server = await start();
    server.model.onAnswer(say(['[[Sil', 'ence]]', '.']));
    const chat = server.chat();
    expect(await chat.ask('👍')).toEqual([]);
    expect((await chat.ended()).state).toBe('completed');
    server.model.onPlan(addFigs);
    expect(await chat.ask('add figs')).toEqual([chat.of('skill')[0]!.summary]);
  });

  it('asks for a missing detail without planning again', async () => {
    const server = await start();
    server.model.onPlan(call('conversation_ask', { question: 'Which city?' }));
    await server.chat().ask("what's the weather");
    expect(server.model.plans).toHaveLength(1);
    expect(server.model.answers.at(-1)!.notes).toContain('Which city?');
  });

  it('trims the history in whole exchanges', async () => {
    const server = await start({ skills: [new PuppetSkill('notes.save')] });
    const chat = server.chat();
    for (let note = 0; note < 8; note++) {
      server.model.onPlan(call('notes_save', { note }));
      await chat.ask(`note ${note}: ${'x'.repeat(6000)}`);
    }
    const [, ...history] = server.model.plans.at(-1)!.body.messages;
    expect(history.map(({ role }) => role[0]).join('')).toMatch(/^(uata){1,4}uat$/);
  });
});

describe('when the model fails', () => {
  it('joins the summaries if only the Response Agent does', async () => {
    const server = await start();
    server.model
      .onPlan(calls(addFigs, call('clock_now', {})))
      .onAnswer(raw(delta({ content: 'half a sen' }), HANG_UP));
    const chat = server.chat();
    expect(await chat.ask('add figs and tell me the time')).toEqual([
      chat
        .of('skill')
        .map((s) => s.summary)
        .join(' '),
    ]);
    expect((await chat.ended()).state).toBe('completed');
  });

  it('apologises, and logs the cause, when there is nothing to join', async () => {
    const server = await start();
    server.model.onRequest(() => httpError(401));
    const chat = server.chat();
    expect(await chat.ask('put figs on my shopping list')).toEqual([expect.stringMatching(/^Sorry, .*\.$/)]);
    expect((await chat.ended()).state).toBe('failed');
    expect(JSON.stringify(server.logs.filter(({ level }) => level >= 40))).toContain('OPENAI_API_KEY');
  });

  it('serves the built-in skills itself while the model is unreachable', async () => {
    const server = await start();
    await server.model.close();
    const chat = server.chat();
    expect(await chat.ask('put figs on my shopping list')).toEqual([expect.stringContaining('figs')]);
    expect(await chat.ask('write a poem')).toEqual([
      expect.stringContaining("can't reach my language model"),
    ]);
  });

  it('does not take "thanks" for a correction while it waits to find the model unreachable', async () => {
    const server = await start();
    const down = gate();
    server.model.onRequest(() => httpError(503).after(down));
    const chat = server.chat();
    await chat.say('put figs on my shopping list');
    await chat.say('thanks');
    down.open();
    await chat.ended();
    expect(chat.texts('reply')).toEqual([expect.stringMatching(/^Added "figs"/)]);
  });

  it('says so when it loses the model partway through a plan', async () => {
    const server = await start();
    server.model.onPlan(addFigs, httpError(503), httpError(503), httpError(503)).onAnswer(httpError(503));
    expect(await server.chat().ask('add figs, then more')).toEqual([
      expect.stringContaining('figs'),
      expect.stringContaining('partway'),
    ]);
  });

  it('does not leave a steer unanswered when it loses the answer, though every result has been told', async () => {
    const server = await start({ env: { RESPONSE_OVERLAP: 'false' } });
    const summary = 'Added "figs" to the shopping list.';
    server.model.onPlan(addFigs).onAnswer(stall(`${summary}\n\nAnd`));
    const chat = server.chat({ pace: 'none' });
    await chat.say('add figs');
    await chat.bubble('reply');
    server.model.onAnswer(httpError(401));
    await chat.say('are you sure about that');
    await chat.ended();
    expect(chat.texts('reply')).toEqual([summary, summary]);
  });

  it('fills the gaps in the history for a server whose roles must alternate', async () => {
    const server = await start();
    server.model.onRequest(({ body }) => {
      const roles = body.messages.flatMap(({ role, tool_calls }) => (tool_calls ? [] : role[0])).join('');
      return /^s(ut*a)*ut*$/.test(roles)
        ? undefined
        : httpError(400, 'Conversation roles must alternate user/assistant');
    });
    server.model.onPlan(call('reminders_clear_list', { list: 'shopping' }));
    const chat = server.chat();
    await chat.say('clear my list');
    await chat.until('approval');
    await chat.say('never mind');
    expect(await chat.ask('hi')).toEqual(['ok']);
    const asked = server.model.requests.length;
    expect(await chat.ask('hi again')).toEqual(['ok']);
    expect(server.model.requests).toHaveLength(asked + 2);
  });

  it('plans locally, and still answers with the model, when the model takes no tools', async () => {
    const server = await start();
    server.model.onPlan(httpError(400, 'this model does not support tools')).onAnswer(say('figs it is'));
    const chat = server.chat();
    expect(await chat.ask('put figs on my shopping list')).toEqual(['figs it is']);
    expect(chat.of('skill')).toMatchObject([{ skill_id: 'reminders.add_item', status: 'success' }]);
  });

  it('runs nothing on bad arguments, and gives the planner the error', async () => {
    const server = await start();
    server.model.onPlan(
      call('reminders_add_item', '{"item": "fi'),
      call('reminders_add_item', { item: 7 }),
      addFigs,
    );
    const chat = server.chat();
    await chat.ask('add figs');
    expect(chat.of('skill').map(({ status }) => status)).toEqual(['failed', 'failed', 'success']);
    expect(JSON.stringify(server.model.plans[2]!.toolResults)).toMatch(
      /not a JSON object.*item must be string/,
    );
    expect(server.model.answers.at(-1)!.notes).not.toContain('was not run');
  });

  it('gives the planner only so many tries at its arguments', async () => {
    const server = await start();
    server.model.onRequest(({ isPlan }) => (isPlan ? call('no_such_tool', {}) : undefined));
    await server.chat().ask('add figs');
    expect(server.model.plans).toHaveLength(3);
  });

  it('ends a plan that never does at MAX_PLAN_STEPS, and tells what was done', async () => {
    const server = await start({ env: { MAX_PLAN_STEPS: '2' } });
    server.model.onRequest(({ isPlan }) => (isPlan ? addFigs : undefined));
    const chat = server.chat();
    expect(await chat.ask('add figs')).toEqual([
      expect.stringContaining('figs'),
      expect.stringMatching(/^Sorry/),
    ]);
    expect((await chat.ended()).state).toBe('failed');
    expect(server.model.plans).toHaveLength(2);
  });

  it('ends a stalled turn at TURN_TIMEOUT_MS', async () => {
    const server = await start({ env: { TURN_TIMEOUT_MS: '200' } });
    server.model.onPlan(stall());
    const chat = server.chat();
    await chat.say('hello');
    expect((await chat.ended()).state).toBe('failed');
    expect(chat.texts('notice')).toEqual([expect.stringContaining('took too long')]);
  });
});

it('turns a weather failure into a plain sentence', async () => {
  const server = await start({ model: false });
  await server.weather.close();
  const chat = server.chat();
  const [answer] = await chat.ask("what's the weather in Oslo?");
  expect(chat.of('skill')).toMatchObject([{ status: 'failed', summary: answer }]);
  expect(answer).toMatch(/^[^:{}]*weather[^:{}]*\.$/i);
});

it('logs what people write only at debug level', async () => {
  const server = await start();
  server.model.onPlan(addFigs).onAnswer(httpError(400));
  await server.chat().ask('add figs');
  const mentions = server.logs.filter((line) => JSON.stringify(line).includes('figs'));
  expect(new Set(mentions.map(({ level }) => level))).toEqual(new Set([20]));
});
