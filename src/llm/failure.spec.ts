import { HANG_UP, ScriptedModel, delta, gate, httpError, raw, say } from '../../test/support/scripted-model';
import { clientRig, useScriptedModel } from '../../test/support/scripted-model/client-rig';

const server = useScriptedModel();

const failed = (reason: string, cause: string) => ({
  kind: 'failed',
  reason,
  cause: expect.stringContaining(cause),
});

describe('retries', () => {
  it.each([408, 409, 429, 500, 503])('get past a %i', async (status) => {
    server.onPlan(httpError(status), httpError(status), say('fine'));
    const rig = clientRig(server);
    expect(await rig.retrying(rig.plan())).toMatchObject({ text: 'fine' });
    expect(rig.warnings()).toEqual([]);
  });

  it('get past a connection that breaks before any text is released', async () => {
    const scripts = [raw(HANG_UP), raw(delta({ content: '<think>hm' }), HANG_UP), say('fine')];
    server.onAnswer(() => scripts.shift()!);
    const rig = clientRig(server);
    await rig.retrying(rig.answer());
    expect(rig.heard).toEqual(['fine']);
  });

  it('do not wait when a kept connection turns out to be closed', async () => {
    server.onPlan(say('first'), raw(HANG_UP), say('second'));
    const rig = clientRig(server);
    expect([await rig.plan(), await rig.plan()]).toMatchObject([{ text: 'first' }, { text: 'second' }]);
  });

  it('are not made once text has been released', async () => {
    const heard = gate();
    server.onAnswer(raw(delta({ content: 'It is' }), heard, HANG_UP));
    const rig = clientRig(server);
    expect(await rig.retrying(rig.ask({ onText: heard.open }))).toEqual(failed('broken', 'connection broke'));
    expect(server.requests).toHaveLength(1);
  });

  it('are not made when the listener throws, and the call still resolves', async () => {
    const onText = () => {
      throw new RangeError('A bug in the caller');
    };
    expect(await clientRig(server).ask({ onText })).toEqual(failed('broken', 'RangeError'));
    expect(server.requests).toHaveLength(1);
  });

  it('report a dead server within a second, with one warning', async () => {
    const dead = await ScriptedModel.start();
    await dead.close();
    const rig = clientRig(dead);
    const start = rig.clock.now();
    expect(await rig.retrying(rig.plan())).toEqual(
      failed('unreachable', 'ECONNREFUSED). Check OPENAI_BASE_URL'),
    );
    expect(rig.clock.now() - start).toBe(750);
    expect(rig.warnings()).toHaveLength(1);
  });
});

describe('a request that is turned down', () => {
  const error = (code: string) => ({ error: { code, message: 'sk-secret cannot send "my diary"' } });

  it.each([
    [401, error('invalid_api_key'), 'Check OPENAI_API_KEY'],
    [400, [{ error: { message: 'API key not valid.' } }], 'Check OPENAI_API_KEY'],
    [429, error('insufficient_quota'), 'no quota'],
    [404, error('model_not_found'), 'Check RESPONSE_MODEL_NAME'],
    [404, { error: 'model "small" not found, try pulling it first' }, 'Check RESPONSE_MODEL_NAME'],
    [404, { detail: 'Not Found' }, 'Check OPENAI_BASE_URL'],
    [400, error('context_length_exceeded'), 'Check MODEL_CONTEXT_TOKENS'],
    [400, error('other'), 'LOG_LEVEL=debug'],
  ])('with %i %j is not retried, and says "%s"', async (status, body, advice) => {
    server.onAnswer(httpError(status, body));
    const rig = clientRig(server, { OPENAI_API_KEY: 'sk-secret', RESPONSE_MODEL_NAME: 'small' });
    expect(await rig.retrying(rig.answer())).toEqual(failed('rejected', advice));
    expect(server.requests).toHaveLength(1);
    expect(rig.warnings()).toMatchObject([{ cause: expect.stringContaining(advice) }]);
    expect(JSON.stringify(rig.warnings())).not.toContain('diary');
    expect(JSON.stringify(rig.lines)).not.toContain('sk-secret');
  });

  it.each([
    [400, 'gemma:2b does not support tools'],
    [400, { object: 'error', message: '"auto" tool choice requires --enable-auto-tool-choice' }],
    [400, "Unsupported parameter: 'tools' is not supported with this model."],
    [404, 'No endpoints found that support tool use.'],
    [500, 'tools param requires --jinja flag'],
  ])('with %i %j is remembered as having no tools', async (status, body) => {
    server.onPlan(httpError(status, body), httpError(status, body));
    const rig = clientRig(server);
    const results = [...(await Promise.all([rig.plan(), rig.plan()])), await rig.plan()];
    expect(results).toEqual(Array(3).fill(failed('tools_unsupported', 'MODEL_NAME')));
    expect(server.plans).toHaveLength(2);
    expect(rig.warnings()).toHaveLength(1);
    expect(await rig.answer()).toMatchObject({ text: 'ok' });
  });

  it("over one tool's schema does not switch tools off", async () => {
    server.onPlan(httpError(400, "Unknown parameter: 'tools[0].function.x'. oneOf is not supported."));
    const rig = clientRig(server);
    expect(await rig.plan()).toMatchObject({ reason: 'rejected' });
    expect(await rig.plan()).toMatchObject({ kind: 'completed' });
  });
});
