/** @import { ApprovalView } from '../../conversation/log/log-events' */
import { conversationPath, json, reasonOf } from './api.js';
import { drawSuggestions } from './demo.js';
import { badge, byId, field, setText } from './dom.js';
import { drawTimeline } from './timeline.js';
import { Transcript } from './transcript.js';
import { Watch } from './watch.js';

const STORED_AS = 'twospeed.conversation';
/** The states in which each button has something to do. */
const CONTROLS = {
  pause: ['working', 'awaiting_approval'],
  resume: ['paused'],
  cancel: ['working', 'paused', 'awaiting_approval'],
};

const text = field('text');
const speaker = () => field('speaker').value.trim() || undefined;
const newId = () => `console-${crypto.getRandomValues(new Uint32Array(1))[0]?.toString(36)}`;

/** @type {Watch} */
let watch;
/** @type {Transcript} */
let transcript;

/** @param {string} id by default, the one that this tab had open. */
export function openConversation(id = sessionStorage.getItem(STORED_AS) ?? newId()) {
  sessionStorage.setItem(STORED_AS, id);
  byId('conversation-name').textContent = id;
  byId('problem').textContent = '';
  watch?.close();
  transcript = new Transcript((approval, approve) => void attempt(answer(id, approval, approve)));
  watch = new Watch(id, {
    onEvents: (events) => transcript.add(events),
    onChange: draw,
    onTrouble: (trouble) => setText(byId('connection'), trouble),
  });
  draw();
}

/**
 * With an admin key, a speaker would be recorded as the reviewer. Without one, whoever asked may still decline.
 * @param {string} id @param {ApprovalView} approval @param {boolean} approve
 */
function answer(id, { approval_id, policy }, approve) {
  const path = `${conversationPath(id)}/approvals/${encodeURIComponent(approval_id)}`;
  const asStaff = policy === 'review' && watch.traced;
  return json(path, { approve, speaker: asStaff ? undefined : speaker() });
}

function draw() {
  const { state } = watch;
  badge(state, byId('state'));
  byId('typing').hidden = state !== 'working';
  // Not `disabled`, which would throw the keyboard's focus off a button that has just been pressed.
  for (const [type, states] of Object.entries(CONTROLS))
    byId(type).ariaDisabled = String(!states.includes(state));
  drawSuggestions(state, watch.turns.at(-1)?.title ?? '', (words) => void say(words));
  transcript.follow();
  drawTimeline(watch);
}

/** @param {Promise<unknown>} request @returns whether it worked. If not, the page says why. */
async function attempt(request) {
  const problem = await request.then(() => '', reasonOf);
  setText(byId('problem'), problem);
  return problem === '';
}

/** @param {string} words */
function say(words) {
  transcript.follow(true);
  // Someone else's conversation keeps the time zone that it has.
  const timezone = watch.id.startsWith('console-')
    ? Intl.DateTimeFormat().resolvedOptions().timeZone
    : undefined;
  return attempt(watch.post({ text: words, speaker: speaker(), timezone }));
}

async function send() {
  const words = text.value;
  if (!words.trim()) return;
  text.value = '';
  if (!(await say(words))) text.value = [words, text.value].filter(Boolean).join('\n');
}

/** With no speaker, it controls anyone's turn. @param {string} type */
function control(type) {
  if (byId(type).ariaDisabled !== 'true') void attempt(watch.post({ type }));
}

for (const type of Object.keys(CONTROLS)) byId(type).onclick = () => control(type);
byId('new-conversation').onclick = () => {
  openConversation(newId());
  text.focus();
};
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
