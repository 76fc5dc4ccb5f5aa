import { json } from './api.js';
import { byId, el } from './dom.js';
import { isOpen } from './turns.js';

/** The `MODEL_NAME` that `npm run demo` sets. */
const DEMO_MODEL = 'scripted-demo';

const OPENERS = [
  "What's the weather in Oslo tomorrow?",
  'Book a table for two at 7',
  'I got the job!',
  'Tell me how you work',
];

const box = byId('suggestions');

/** Labels the page as scripted, and offers things to try, if this server is the demo. */
export async function detectDemo() {
  const settings = await json('v1/config').catch(() => ({}));
  box.hidden = byId('demo-label').hidden = settings.MODEL_NAME !== DEMO_MODEL;
}

/** @param {string} state @param {string} request the turn's first message. @param {(text: string) => void} say */
export function drawSuggestions(state, request, say) {
  const texts = suggestionsFor(state, request);
  if (box.textContent === texts.join('')) return;
  if (box.contains(document.activeElement)) box.focus();
  box.replaceChildren(...texts.map((text) => el('button', { onclick: () => say(text) }, text)));
}

/** @param {string} state @param {string} request */
function suggestionsFor(state, request) {
  const corrections = [
    ...(/weather/i.test(request) ? ['actually, make it Paris'] : []),
    ...(/table/i.test(request) ? ['actually, make it 8'] : []),
  ];
  const byState = {
    working: [...corrections, 'hold on', 'mm-hm', 'never mind'],
    paused: ['go on', 'never mind'],
    awaiting_approval: ['yes', 'no', ...corrections],
  };
  return isOpen(state) ? byState[state] : OPENERS;
}
