import { deepEqual, equal, match } from 'node:assert/strict';
import { ANSWER, type Case, type Scene, until } from './scene';

const [FIRST, SECOND, THIRD] = ANSWER;
const IMPATIENT = { DELIVERY_TIMEOUT_MS: '300' };

/** Copies first: under Jest, arrays from another realm are not strictly equal. */
function same(actual: readonly unknown[], expected: readonly unknown[]): void {
  deepEqual([...actual], [...expected]);
}

async function showsOnlyTheStop(scene: Scene): Promise<void> {
  const [first, acknowledgement = '', ...rest] = await scene.showing(2);
  same([first, ...rest], [FIRST]);
  match(acknowledgement, /stopping/);
  equal(scene.model.plans.length, 1);
}

/** What every channel has to do. */
export const CHANNEL_CASES: readonly Case[] = [
  {
    name: 'shows bubbles in order, and keeps the turn open until the last is out',
    async play(scene) {
      const release = await scene.midAnswer();
      equal(await scene.state(), 'working');
      same(await scene.bubbles('reply'), [FIRST]);
      release();
      equal((await scene.ended()).state, 'completed');
      same(await scene.showing(3), ANSWER);
      same(await scene.told(), ANSWER);
    },
  },
  {
    name: 'acknowledges "stop" with no model call, and keeps in history only what was shown',
    async play(scene) {
      const release = await scene.midAnswer();
      await scene.write('stop');
      release();
      await showsOnlyTheStop(scene);
      equal((await scene.ended()).state, 'cancelled');
      same(await scene.told(), [FIRST]);
    },
  },
  {
    name: 'shows no more of the answer after a typed cancel',
    async play(scene) {
      const release = await scene.midAnswer();
      await scene.rig.cancel();
      release();
      scene.model.answer = 'hello there';
      await scene.write('hi');
      same(await scene.showing(2), [FIRST, 'hello there']);
    },
  },
  {
    name: 'holds the rest at "hold on", and carries on at "go on"',
    async play(scene) {
      const release = await scene.midAnswer();
      await scene.write('hold on');
      release();
      const [reaction] = await scene.bubbles('reflex');
      same(await scene.showing(2), [FIRST, reaction]);
      equal(await scene.state(), 'paused');
      await scene.write('go on');
      same(await scene.showing(4), [FIRST, reaction, SECOND, THIRD]);
    },
  },
  {
    name: 'drops the rest for a correction, and answers that in the same turn',
    async play(scene) {
      const release = await scene.midAnswer();
      scene.model.answer = 'Paris then';
      await scene.write('sorry, I meant Paris');
      release();
      same(await scene.showing(2), [FIRST, 'Paris then']);
      equal((await scene.ended()).message_ids.length, 2);
    },
  },
  {
    name: 'takes no yes for a question that has not been shown',
    async play(scene) {
      scene.model.nextCall = 'door_open';
      const release = scene.person.stall();
      await scene.write('open the door');
      await scene.sending('OK to');
      await scene.write('ok');
      release();
      match((await scene.showing(1)).join('\n'), /^OK to .*\?$/);
      await scene.rig.seen();
      equal(await scene.state(), 'awaiting_approval');
      equal(scene.door.opened, false);
      await scene.write('yes');
      await until('the approved skill to run', () => scene.door.opened);
    },
  },
  {
    name: 'ends the turn when the peer is too slow, and still shows every bubble',
    settings: IMPATIENT,
    async play(scene) {
      const release = await scene.midAnswer();
      equal((await scene.ended()).state, 'completed');
      release();
      same(await scene.showing(3), ANSWER);
      same(await scene.told(), ANSWER);
    },
  },
  {
    name: 'drops what a slow peer has yet to show at "stop", after the turn has ended too',
    settings: IMPATIENT,
    async play(scene) {
      const release = await scene.midAnswer();
      await scene.ended();
      await scene.write('stop');
      release();
      await showsOnlyTheStop(scene);
      same(await scene.told(), [FIRST]);
    },
  },
  {
    name: 'keeps the answer for an absent peer, through a restart, and shows it once',
    settings: IMPATIENT,
    async play(scene) {
      const { model, person, rig } = scene;
      let finishPlan = (): void => undefined;
      model.thinking = new Promise((resolve) => (finishPlan = resolve));
      await scene.write('tell me about Oslo');
      await until('a plan', () => model.plans.length > 0);
      await person.disconnect();
      finishPlan();
      await scene.ended();
      await rig.restart();
      same(person.shown(), []);
      await person.connect();
      same(await scene.showing(3), ANSWER);
      same(await scene.told(), ANSWER);
    },
  },
  {
    name: 'carries an answer on after a restart, from where it was held',
    async play(scene) {
      const release = await scene.midAnswer();
      await scene.write('hold on');
      release();
      await scene.showing(2);
      await scene.rig.seen();
      await scene.rig.restart();
      await scene.person.connect();
      await scene.write('go on');
      const shown = await scene.showing(4);
      same(
        shown.filter((text) => ANSWER.some((part) => part === text)),
        ANSWER,
      );
      equal((await scene.ended()).state, 'completed');
      equal(scene.model.plans.length, 1);
    },
  },
];
