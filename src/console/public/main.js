import { openConversation } from './chat.js';
import { detectDemo } from './demo.js';
import { byId } from './dom.js';
import { setUpExplain } from './explain.js';
import { askForKey, keyChanges } from './key.js';
import { auditPanel, conversationsPanel, fill, settingsPanel, skillsPanel } from './panels.js';
import { setUpTabs } from './tabs.js';

/** @type {Partial<Record<string, () => Promise<Node[]>>>} Each is loaded anew whenever it is shown. */
const PANELS = {
  conversations: () =>
    conversationsPanel((id) => {
      openConversation(id);
      showTab('timeline');
      byId('text').focus();
    }),
  skills: skillsPanel,
  audit: auditPanel,
  settings: settingsPanel,
};

const showTab = setUpTabs((id) => {
  const load = PANELS[id];
  if (load) void fill(byId(id), load());
});

function start() {
  openConversation();
  showTab();
  void detectDemo();
}

byId('change-key').onclick = () => askForKey('Use a key from API_KEYS or ADMIN_KEYS.');
keyChanges.addEventListener('change', start);
setUpExplain();
start();
