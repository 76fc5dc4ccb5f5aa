// @sandbox: it registers a global tracer.
import { SpanKind, SpanStatusCode, context, trace } from '@opentelemetry/api';
import { AsyncLocalStorageContextManager } from '@opentelemetry/context-async-hooks';
import {
  AlwaysOffSampler,
  AlwaysOnSampler,
  BasicTracerProvider,
  InMemorySpanExporter,
  ParentBasedSampler,
  type Sampler,
  SimpleSpanProcessor,
} from '@opentelemetry/sdk-trace-base';
import { Conversations, type Skill } from '../../src';
import { question } from '../support/authority';
import { until } from '../support/peer';
import { PuppetSkill } from '../support/puppet-skill';
import { DONE, call, delta, finish, httpError, raw } from '../support/scripted-model';
import { useServers } from '../support/test-server';

const start = useServers();
afterEach(() => {
  trace.disable();
  context.disable();
});

/** The SDK is registered after the start, as a host may do. */
async function setUp(skill: Skill, sampler: Sampler = new AlwaysOnSampler()) {
  const env = { AGENT_NAME: 'Pip', MODEL_NAME: 'toy', RESPONSE_OVERLAP: 'false' };
  const server = await start({ twospeed: { skills: [skill] }, env });
  const exporter = new InMemorySpanExporter();
  context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());
  trace.setGlobalTracerProvider(
    new BasicTracerProvider({ sampler, spanProcessors: [new SimpleSpanProcessor(exporter)] }),
  );
  const turns = () => exporter.getFinishedSpans().filter(({ name }) => name === 'invoke_agent Pip');
  const spans = (count = 1) => until(() => turns().length === count && exporter.getFinishedSpans());
  const everything = () =>
    JSON.stringify(
      exporter
        .getFinishedSpans()
        .map(({ name, attributes, events, status }) => [name, attributes, events, status]),
    );
  return {
    server,
    chat: server.chat({ speaker: 'Secretive', pace: 'none' }),
    exporter,
    turns,
    spans,
    everything,
  };
}

it("has a span for the turn, with its model calls, grants and skills, and nobody's words", async () => {
  const skill = new PuppetSkill('shop.refund', { policy: 'confirm' });
  const run = skill.run.bind(skill);
  skill.run = (...given) => (trace.getTracer('host').startSpan('query').end(), run(...given));
  const { server, chat, spans, everything } = await setUp(skill);
  const usage = { prompt_tokens: 90, completion_tokens: 4, prompt_tokens_details: { cached_tokens: 64 } };
  server.model.onPlan(call('shop_refund', { order: 'secret' }));
  server.model.onAnswer(raw(delta({ content: 'a secret' }), finish(), { choices: [], usage }, DONE));
  await chat.say('refund my secret order');
  await question(chat);
  await chat.say('yes');

  const all = await spans();
  const nameOf = (id?: string) => all.find((span) => span.spanContext().spanId === id)?.name;
  expect(all.map((span) => [span.name, nameOf(span.parentSpanContext?.spanId)])).toEqual([
    ['chat toy', 'invoke_agent Pip'],
    ['grant shop.refund', 'invoke_agent Pip'],
    ['query', 'execute_tool shop.refund'],
    ['execute_tool shop.refund', 'invoke_agent Pip'],
    ['chat toy', 'invoke_agent Pip'],
    ['chat toy', 'invoke_agent Pip'],
    ['invoke_agent Pip', undefined],
  ]);
  expect(all.at(-2)).toMatchObject({
    kind: SpanKind.CLIENT,
    attributes: {
      'gen_ai.operation.name': 'chat',
      'gen_ai.request.model': 'toy',
      'gen_ai.usage.input_tokens': 90,
      'gen_ai.usage.cache_read.input_tokens': 64,
      'gen_ai.usage.output_tokens': 4,
    },
  });
  expect(all.at(-1)!.attributes).toMatchObject({
    'gen_ai.conversation.id': chat.id,
    'twospeed.outcome': 'completed',
  });
  expect(all.filter(({ status }) => status.code === SpanStatusCode.ERROR)).toEqual([]);
  expect(everything()).not.toMatch(/secret/i);
});

it("marks failures with a fixed word, and not the error's own", async () => {
  const skill = new PuppetSkill('shop.order', { effect: 'read' });
  skill.run = () => Promise.reject(new Error('secret'));
  const { server, chat, spans, everything } = await setUp(skill);
  server.model.onPlan(call('shop_order')).onAnswer(httpError(401, 'secret'));
  await chat.ask('my order?');
  const failed = (await spans()).filter(({ status }) => status.code === SpanStatusCode.ERROR);
  expect(failed.map(({ name, attributes }) => [name, attributes['error.type']])).toEqual([
    ['execute_tool shop.order', 'failed'],
    ['chat toy', 'rejected'],
  ]);
  expect(everything()).not.toMatch(/secret/i);
});

it('gives each turn a trace of its own, whoever started it', async () => {
  const skill = new PuppetSkill('shop.order', { slow: true });
  const { server, chat, spans, turns } = await setUp(skill);
  server.model.onPlan(call('shop_order'));
  await trace
    .getTracer('host')
    .startActiveSpan('request', () =>
      server.app.get(Conversations).post(chat.id, { speaker: 'Ana', text: 'order figs' }),
    );
  await skill.started();
  await chat.say('tell me a joke');
  await chat.say('stop', { speaker: 'Ana' });
  await spans(2);
  expect(
    turns().map(({ attributes, parentSpanContext }) => [attributes['twospeed.outcome'], parentSpanContext]),
  ).toEqual([
    ['cancelled', undefined],
    ['completed', undefined],
  ]);
});

it('records no child of a turn that is not sampled', async () => {
  const [off, on] = [new AlwaysOffSampler(), new AlwaysOnSampler()];
  const root: Sampler = {
    shouldSample: (_parent, _id, name) => (name.startsWith('invoke') ? off : on).shouldSample(),
  };
  const { server, chat, exporter } = await setUp(
    new PuppetSkill('shop.order'),
    new ParentBasedSampler({ root }),
  );
  server.model.onPlan(call('shop_order'));
  await chat.ask('order figs');
  expect([chat.of('skill').length, exporter.getFinishedSpans()]).toEqual([1, []]);
});
