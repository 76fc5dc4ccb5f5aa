import type { Control } from '../../reflex/reading';
import { blankState } from '../state/conversation-state';
import { Echoes, type Heard } from './echoes';

function line(through: Heard['through'] = 'relay') {
  const echoes = new Echoes(blankState());
  const clock = { now: 0 };
  const send = (text: string, reflex = false) => echoes.noteSent(text, reflex, clock.now);
  const hear = (text: string, control: Control = 'message', asking = false) =>
    echoes.judge({ text, control, through }, asking, clock.now);
  return { clock, send, hear, bounce: (text: string) => (send(text), hear(text)) };
}

it.each([
  ['relay', '\u0002\ufffcThe kettle is on.', 'The kettle is on.', 0, 'echo'],
  ['relay', 'the blue one', 'The blue one?', 0, 'person'],
  ['relay', 'ok', 'ok', 0, 'person'],
  ['relay', 'The kettle is on.', 'The kettle is on.', 61_000, 'person'],
  ['microphone', 'the kettle is on', 'The kettle is on.', 0, 'echo'],
  ['microphone', '水已经烧开了', '水已经烧开了。', 0, 'echo'],
  ['microphone', '👍', '🎉', 0, 'person'],
  ['microphone', 'is the kettle on', 'The kettle is on.', 0, 'person'],
] as const)('through a %s, judges %j after %j, %d ms later: %s', (through, heard, sent, later, verdict) => {
  const { clock, send, hear } = line(through);
  send(sent);
  clock.now = later;
  expect(hear(heard)).toBe(verdict);
});

it('lets a microphone bring our "one sec" back once, and obeys the next', () => {
  const { send, hear } = line('microphone');
  send('one sec…', true);
  expect([hear('one sec', 'pause'), hear('one sec', 'pause')]).toEqual(['echo', 'person']);
});

it('obeys a relay\'s first "one sec", and takes that back at the next echo of any kind', () => {
  const { send, hear } = line();
  send('one sec', true);
  send('It is snowing.');
  expect([hear('one sec', 'pause'), hear('It is snowing.')]).toEqual(['person', 'echo_of_pause']);
});

it('never obeys our own "okay, stopping", or answers our own filler', () => {
  const { send, hear } = line();
  send('okay, stopping', true);
  send('thinking…', true);
  expect([hear('okay, stopping', 'cancel'), hear('thinking…')]).toEqual(['echo', 'echo']);
});

it('ends a loop of single words, and trusts them again once the line has stopped echoing', () => {
  const { clock, send, bounce } = line();
  expect(Array.from({ length: 4 }, () => bounce('congrats!'))).toEqual([
    'person',
    'person',
    'person',
    'echo',
  ]);
  send('This one stays away.');
  clock.now = 61_000;
  expect(bounce('ok')).toBe('person');
});

it('takes our own "Okay!" for no yes on a line that has echoed, and the next for the person\'s', () => {
  const { send, hear, bounce } = line();
  bounce('Hello there.');
  send('Okay!');
  expect([0, 1].map(() => hear('Okay!', 'backchannel', true))).toEqual(['echo', 'person']);
});
