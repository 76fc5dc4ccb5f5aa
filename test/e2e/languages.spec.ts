import { TwospeedClient } from '../../src/client';
import { type Clock, SystemClock } from '../../src/runtime/clock';
import type { Skill } from '../../src/skills/skill';
import { KEYS, question } from '../support/authority';
import { useJsonFiles } from '../support/json-files';
import { PuppetSkill } from '../support/puppet-skill';
import { Relay } from '../support/relay';
import { call, calls, stall } from '../support/scripted-model';
import { useServers } from '../support/test-server';

const start = useServers();
const file = useJsonFiles();
const SPANISH = { speaker: 'Ana', language: 'es', pace: 'none' };
const clear = call('reminders_clear_list', { list: 'compra' });

describe('a Spanish speaker', () => {
  it('is asked, and reminded, in Spanish', async () => {
    const server = await start();
    const chat = server.chat(SPANISH);
    server.model.onPlan(clear);
    const { turn_id } = await chat.say('vacía la lista de la compra');
    await question(chat);
    await chat.say('sí');
    await chat.ended(turn_id);
    expect(chat.texts('notice')).toEqual(['¿Puedo vaciar la lista «compra»?']);
    expect(chat.of('skill')).toMatchObject([{ summary: 'La lista «compra» ya estaba vacía.' }]);

    server.model.onPlan(call('reminders_add_item', { item: 'tomar la pastilla', when: 'in 1 second' }));
    await chat.ask('recuérdame tomar la pastilla');
    expect((await chat.bubble('notice', 1)).text).toMatch(/^Recordatorio: tomar la pastilla( \(con .*)?$/);
  });

  it('gets a late reminder with its date in Spanish', async () => {
    const system = new SystemClock();
    let aheadMs = Date.UTC(2027, 1, 3, 10) - system.now();
    const clock: Clock = { now: () => system.now() + aheadMs, after: (ms, run) => system.after(ms, run) };
    const server = await start({ model: false, clock });
    const chat = server.chat({ ...SPANISH, timezone: 'UTC' });
    expect(await chat.ask('remind me every Monday and Friday at 5pm to regar')).toEqual([
      'Recordatorio creado: «regar», el viernes, 5 de febrero a las 17:00, y después cada lunes y viernes.',
    ]);
    await server.app.close();
    aheadMs += 57.5 * 3_600_000;
    await server.boot();
    expect((await chat.bubble('notice')).text).toBe(
      'Recordatorio: regar (con 2 horas de retraso: era para el viernes, 5 de febrero a las 17:00)',
    );
  });

  it('is told in Spanish what a stop left done, which a later browser token cannot read', async () => {
    const table = new PuppetSkill('table.book', { slow: true });
    const refund = new PuppetSkill('shop.refund', { policy: 'review' });
    const server = await start({ skills: [table, refund], env: KEYS });
    server.model.onPlan(calls(call('table_book', { hour: 7 }), call('shop_refund', {})));
    const chat = server.chat(SPANISH, { key: 'client-key' });
    await chat.say('reserva una mesa y devuélveme el dinero');
    const run = await table.started();
    await chat.send('interrupt');
    run.finish();
    await chat.until('skill');
    await chat.say('cancela');
    await chat.ended();
    expect(chat.texts('notice')).toEqual([
      'Ya está hecho: ejecutar table.book con hour 7. Sin empezar: tramitar tu solicitud «refund».',
    ]);

    const backend = new TwospeedClient({ url: server.url, key: 'client-key' });
    const { token } = await backend.createToken(chat.id, { speaker: 'Ana' });
    const browser = await server.chat({}, { id: chat.id, key: token }).sync();
    expect(browser.texts('notice')).toEqual(['(Este mensaje no se puede mostrar aquí.)']);
  });

  it('gets an apology in Spanish', async () => {
    const server = await start({ env: { TURN_TIMEOUT_MS: '200' } });
    server.model.onPlan(stall());
    const chat = server.chat(SPANISH);
    await chat.ask('cuéntame algo');
    expect(chat.texts('notice')).toEqual(['Lo siento, estaba tardando demasiado, así que he parado.']);
  });

  it('can name a built-in list as it was shown', async () => {
    const chat = (await start({ model: false })).chat(SPANISH);
    expect(await chat.ask('add figs to my to-do list')).toEqual(['He añadido «figs» a la lista «tareas».']);
    expect(await chat.ask("what's on my tareas list?")).toEqual(['En la lista «tareas»: figs.']);
  });

  it('gets the holding line in Spanish, and a reaction to it is a nod', async () => {
    const server = await start({ env: { DEFAULT_LANGUAGE: 'es', EDGE_REPLY_TIMEOUT_MS: '100' } });
    server.model.onPlan(stall());
    const relay = new Relay(server);
    expect(await relay.ask('cuéntame algo')).toEqual(['Sigo trabajando en ello.']);
    await relay.ask('Liked “Sigo trabajando en ello.”');
    expect((await relay.chat().sync()).of('receipt').at(-1)?.receipt.read_as).toBe('backchannel');
  });
});

it("gives a host's skill the language, and describes a waiting call again when that changes", async () => {
  const pay: Skill = Object.assign(new PuppetSkill('bank.pay', { policy: 'review' }), {
    describe: (_args: object, language?: string) => (language === 'de' ? 'die Miete zahlen' : 'pay the rent'),
  });
  const server = await start({ twospeed: { skills: [pay] } });
  server.model.onPlan(call('bank_pay', {}));
  const chat = server.chat({ pace: 'none' });
  await chat.say('pay my rent');
  await question(chat);
  await server.restart();
  await chat.say('stopp', { language: 'de' });
  await chat.ended();
  expect(chat.texts('notice')).toEqual([
    expect.stringContaining('I need approval before I can pay the rent.'),
    'Ich warte nicht mehr darauf, ob ich die Miete zahlen darf, und habe es nicht getan.',
  ]);
});

it('words a question as the deployment or the profile says, and in English where there is no pack', async () => {
  const asking = (approval_question: string) => file({ en: { sentences: { approval_question } } });
  const PROFILES = file({ butler: { REFLEX_PACKS: asking('Might I {action}?') }, plain: {} });
  const server = await start({ model: false, env: { REFLEX_PACKS: asking('Shall I {action}?'), PROFILES } });
  const asked = async (fields: object) => {
    const chat = server.chat({ pace: 'none', ...fields });
    await chat.say('clear my shopping list');
    return (await chat.bubble('notice')).text;
  };
  for (const fields of [{}, { profile: 'plain' }, { language: 'ja' }])
    expect(await asked(fields)).toBe('Shall I clear the shopping list?');
  expect(await asked({ profile: 'butler' })).toBe('Might I clear the shopping list?');
  expect(await asked({ profile: 'butler', language: 'pt-BR' })).toBe('Posso esvaziar a lista “compras”?');
});

describe("a message's language", () => {
  async function languagesOf(group: boolean) {
    const note = new PuppetSkill('shop.note');
    const server = await start({ skills: [note] });
    const chat = server.chat({ group, pace: 'none' });
    for (const [speaker, language] of [['Ana', 'es'], ['Bo', 'de'], ['Cy'], ['Ana'], ['Bo']]) {
      if (speaker === 'Cy') await server.restart();
      server.model.onPlan(call('shop_note', {}));
      await chat.ask('twospeed, note this', { speaker, language });
    }
    return { chat, languages: note.runs.map(({ context }) => context.language) };
  }

  it("is its speaker's own in a group, where one with none gets the first", async () => {
    const { chat, languages } = await languagesOf(true);
    expect(languages).toEqual(['es', 'de', 'es', 'es', 'de']);
    expect((await chat.say('twospeed, warte', { speaker: 'Bo' })).reflex?.text).toBe('klar, keine Eile');
    expect((await chat.say('twospeed, espera', { speaker: 'Ana' })).reflex?.text).toBe('vale, espero');
  });

  it('replaces the last one anywhere else', async () => {
    expect((await languagesOf(false)).languages).toEqual(['es', 'de', 'de', 'de', 'de']);
  });
});
