/** @import { MemoryPageDto } from '../../edge/people.dto' */
/** @import { Watch } from './watch.js' */
import { conversationPath, json, queryOf, reasonOf, request } from './api.js';
import { asText, byId, el, setText } from './dom.js';
import { fill } from './panels.js';

const MAX_SPEAKERS = 20;
/** What the transports call a speaker who gave no name. Many people share each. */
const NOT_NAMES = ['guest', 'human'];

const dialog = /** @type {HTMLDialogElement} */ (byId('stored-dialog'));

/** Shows what is remembered about a conversation's speakers, and offers to erase it. @param {Watch} watch @param {() => void} onErased */
export function showStored({ id, speakers }, onErased) {
  const shown = [...speakers].slice(-MAX_SPEAKERS);
  const load = () =>
    void fill(byId('memories'), Promise.all(shown.map((speaker) => memoriesOf(speaker, id, load))));
  const erase = eraser(
    'Erase this conversation',
    `Erase the conversation “${asText(id)}”, with its messages, lists, reminders and the facts first said in it? Its audit entries stay.`,
    conversationPath(id),
    () => {
      closeStored();
      onErased();
    },
  );
  byId('memories').replaceChildren();
  byId('erase').replaceChildren(erase);
  load();
  dialog.showModal();
}

export function closeStored() {
  dialog.close();
  byId('memories').replaceChildren();
}

/** @param {string} speaker @param {string} id @param {() => void} onErased */
async function memoriesOf(speaker, id, onErased) {
  const shared = NOT_NAMES.includes(speaker.toLowerCase());
  const path = `v1/people/${encodeURIComponent(speaker)}/memories?${queryOf({ conversation_id: shared ? id : '' })}`;
  /** @type {MemoryPageDto} */
  const { memories, cursor } = await json(path);
  const name = asText(speaker);
  const items = memories.map(({ fact, conversation_id: from }) =>
    el('li', {}, el('bdi', {}, fact), from !== id && el('span', 'hint', ` · said in ${from}`)),
  );
  const question = `Erase all that is remembered about ${name}, ${shared ? 'in this conversation' : 'from every conversation'}? The messages stay.`;
  return el(
    'section',
    {},
    el('h3', {}, `Remembered about ${name}`),
    items.length > 0 ? el('ul', {}, ...items) : el('p', 'hint', 'Nothing.'),
    Boolean(cursor) && el('p', 'hint', 'There are more than these.'),
    items.length > 0 && eraser('Erase these memories', question, path, onErased),
  );
}

/** A button that asks before it deletes `path`. @param {string} label @param {string} question @param {string} path @param {() => void} onErased */
function eraser(label, question, path, onErased) {
  const problem = el('p', { className: 'problem', role: 'alert' });
  const [begin, keep] = [el('button', {}, label), el('button', {}, 'Keep')];
  const erase = el('button', 'danger', 'Erase for good');
  const box = el('div', 'eraser', begin);
  begin.onclick = () => {
    box.replaceChildren(el('p', { role: 'alert' }, question), el('div', 'actions', keep, erase), problem);
    keep.focus();
  };
  keep.onclick = () => {
    box.replaceChildren(begin);
    begin.focus();
  };
  erase.onclick = () =>
    request(path, { method: 'DELETE' }).then(onErased, (error) => setText(problem, reasonOf(error)));
  return box;
}
