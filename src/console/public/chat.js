import { address, go } from './address.js';
import { conversationPath, json, reasonOf, request } from './api.js';
import { drawSuggestions } from './demo.js';
import { badge, byId, field, setText } from './dom.js';
import { typedIn, keepTyped } from './unsent-text.js';
import { chosenProfile, drawProfile, resetProfile } from './profile.js';
import { nameIn, staffNameField } from './staff-name.js';
import { closeStored, showStored } from './stored.js';
import { drawTimeline, followLatestTurn } from './timeline.js';
import { Transcript } from './transcript.js';
import { Watch } from './watch.js';

const OWN_CHAT = 'twospeed.conversation';
const SPEAKER = 'twospeed.speaker';
/** The states in which each button has something to do. */
const CONTROLS = {
  pause: ['working', 'awaiting_approval'],
  resume: ['paused'],
  cancel: ['working', 'paused', 'awaiting_approval'],
};

const text = field('text');
const staffName = byId('staff-name').appendChild(staffNameField());
const speaker = () => field('speaker').value.trim() || undefined;
const newId = () => `console-${crypto.getRandomValues(new BigUint64Array(1))[0]?.toString(36)}`;

/** @type {Watch} */
let watch;
/** @type {Transcript} */
let transcript;
/** The conversation is one that the address names, and not this tab's own chat. Nothing is posted to it as a person. */
let asStaff = false;

/** Opens what the address names. @param {{ anew?: boolean }} options `anew` also drops what the page holds of it. */
export function openConversation({ anew = false } = {}) {
  const named = address().get('conversation');
  const id = named || (sessionStorage.getItem(OWN_CHAT) ?? newId());
  if (!anew && id === watch?.id && asStaff === Boolean(named)) return;
  asStaff = Boolean(named);
  if (!asStaff) sessionStorage.setItem(OWN_CHAT, id);
  byId('chat').classList.toggle('staff', asStaff);
  byId('conversation-name').textContent = byId('conversation-name').title = id;
  byId('problem').textContent = byId('gone').textContent = '';
  text.value = typedIn(id).text;
  closeStored();
  resetProfile();
  followLatestTurn();
  watch?.close();
  transcript = new Transcript(id, asStaff ? undefined : speaker);
  watch = new Watch(id, {
    onEvents: (events) => transcript.add(events),
    onChange: draw,
    onTrouble: (trouble) => setText(byId('connection'), trouble),
    onGone: () => clear('What was shown here is no longer on the server.'),
  });
  draw();
}

/** @param {string} why */
function clear(why) {
  openConversation({ anew: true });
  setText(byId('gone'), why);
  // The open tab may list it.
  dispatchEvent(new Event('erased'));
}

function draw() {
  const { state, withStaff } = watch;
  badge(withStaff ? 'with_staff' : state, byId('state'));
  byId('typing').hidden = state !== 'working';
  byId('chat').classList.toggle('client', !watch.traced);
  // Not `disabled`, which would throw the keyboard's focus off a button that has just been pressed.
  for (const [type, states] of Object.entries(CONTROLS))
    byId(type).ariaDisabled = String(asStaff || !states.includes(state));
  byId('take-over').ariaDisabled = String(withStaff);
  byId('hand-back').ariaDisabled = String(!withStaff);
  text.readOnly = asStaff && !withStaff;
  byId('send').ariaDisabled = String(text.readOnly);
  text.placeholder = !asStaff ? 'Say something…' : withStaff ? 'Write as staff…' : 'Take over to write';
  setText(
    byId('staff-hint'),
    withStaff
      ? 'The agent is silent until you hand back.'
      : 'You are only reading. Taking over stops the agent’s work.',
  );
  drawProfile(watch.profile);
  drawSuggestions(state, watch.turns.at(-1)?.title ?? '', (words) => void say(words, newId()));
  transcript.follow();
  drawTimeline(watch);
}

/** @param {Promise<unknown>} request @returns whether it worked. If not, the page says why. */
async function attempt(request) {
  const problem = await request.then(() => '', reasonOf);
  setText(byId('problem'), problem);
  return problem === '';
}

/** @param {string} words @param {string} id a repeat of which does nothing. */
function say(words, id) {
  transcript.follow(true);
  followLatestTurn();
  setText(byId('gone'), '');
  if (asStaff)
    return attempt(
      json(`${conversationPath(watch.id)}/bubbles`, { id, text: words, author: staffName.value }),
    );
  // Someone else's conversation keeps the time zone that it has.
  const timezone = watch.id.startsWith('console-')
    ? Intl.DateTimeFormat().resolvedOptions().timeZone
    : undefined;
  return attempt(watch.post({ id, text: words, speaker: speaker(), timezone, profile: chosenProfile() }));
}

async function send() {
  const [words, conversation] = [text.value, watch.id];
  if (!words.trim() || text.readOnly || (asStaff && !nameIn(staffName))) return;
  const { unsent } = typedIn(conversation);
  const id = unsent?.text === words ? unsent.id : newId();
  text.value = '';
  keepTyped(conversation, { text: '', unsent: undefined });
  if (await say(words, id)) return;
  const restored = [words, typedIn(conversation).text].filter(Boolean).join('\n');
  keepTyped(conversation, { text: restored, unsent: { id, text: words } });
  if (watch.id === conversation) text.value = restored;
}

/** With no speaker, it controls anyone's turn. @param {string} type */
function control(type) {
  if (byId(type).ariaDisabled !== 'true') void attempt(watch.post({ type }));
}

/** @param {'staff' | 'agent'} to */
async function handOver(to) {
  if (watch.withStaff === (to === 'staff')) return;
  const done = await attempt(
    request(`${conversationPath(watch.id)}/handover`, { method: 'PUT', body: { to } }),
  );
  if (done && to === 'staff') (staffName.value ? text : staffName).focus();
}

/** @param {string | undefined} id to make this tab's own chat. */
function chatIn(id) {
  if (id) sessionStorage.setItem(OWN_CHAT, id);
  go({ conversation: undefined });
  text.focus();
}

for (const type of Object.keys(CONTROLS)) byId(type).onclick = () => control(type);
byId('take-over').onclick = () => handOver('staff');
byId('hand-back').onclick = () => handOver('agent');
byId('join').onclick = () => chatIn(watch.id);
byId('own-chat').onclick = () => chatIn(undefined);
byId('new-conversation').onclick = () => chatIn(newId());
byId('show-stored').onclick = () => {
  const { id } = watch;
  showStored(watch, () => {
    keepTyped(id, { text: '', unsent: undefined });
    clear('The conversation was erased.');
  });
};
field('speaker').value = sessionStorage.getItem(SPEAKER) ?? '';
field('speaker').oninput = () => sessionStorage.setItem(SPEAKER, field('speaker').value);
text.oninput = () => keepTyped(watch.id, { text: text.value });
byId('composer').onsubmit = (event) => {
  event.preventDefault();
  void send();
};
byId('text').onkeydown = (event) => {
  if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  void send();
};
byId('chat').onkeydown = (event) => {
  if (event.key === 'Escape' && !event.isComposing) control('cancel');
};
