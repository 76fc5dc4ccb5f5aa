import { address, updateAddress } from './address.js';
import { showAudit } from './audit.js';
import { openConversation } from './chat.js';
import { showConversations } from './conversations.js';
import { detectDemo } from './demo.js';
import { byId } from './dom.js';
import { forgetTyped } from './unsent-text.js';
import { setUpExplain } from './explain.js';
import { followInbox, tidyInbox } from './inbox.js';
import { askForKey, currentKey } from './key.js';
import { emptyPanels, fill, skillsPanel } from './panels.js';
import { offerProfiles } from './profile.js';
import { showSettings } from './settings.js';
import { setUpTabs } from './tabs.js';

/** @type {Partial<Record<string, () => void>>} Each is loaded anew whenever it is shown. */
const PANELS = {
  inbox: tidyInbox,
  conversations: showConversations,
  skills: () => void fill(byId('skills'), skillsPanel()),
  audit: showAudit,
  settings: showSettings,
};

let shownTab = '';
const showTab = setUpTabs((id) => {
  shownTab = id;
  updateAddress({ tab: id === 'timeline' ? undefined : id });
  PANELS[id]?.();
});
const namedTab = () => address().get('tab') ?? 'timeline';

/** Also runs when the key changes, and first clears whatever the previous key fetched. */
function start() {
  emptyPanels();
  openConversation({ anew: true });
  showTab(namedTab());
  void followInbox();
  void detectDemo();
  void offerProfiles();
}

addEventListener('popstate', () => {
  openConversation();
  if (namedTab() !== shownTab) showTab(namedTab());
});
addEventListener('erased', () => showTab(shownTab));
// The first click of a double click can put another button under the pointer.
addEventListener(
  'click',
  (event) => {
    if (event.detail < 2 || !(event.target instanceof Element) || !event.target.closest('button')) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);
byId('change-key').onclick = () => askForKey('Use a key from API_KEYS or ADMIN_KEYS.');
addEventListener('keychange', () => {
  if (currentKey() === null) forgetTyped();
  start();
});
setUpExplain();
start();
