import { byId } from './dom.js';

/**
 * Tabs as WAI-ARIA describes them: one stop for the Tab key, and arrows between them.
 * @param {(panelId: string) => void} onShow
 * @returns {(panelId: string) => void} shows a panel, or the first if there is no such panel.
 */
export function setUpTabs(onShow) {
  const tabs = [...byId('tabs').querySelectorAll('button')];
  const ids = tabs.map((tab) => tab.getAttribute('aria-controls') ?? '');

  /** @param {number} chosen */
  function show(chosen) {
    tabs.forEach((tab, index) => {
      tab.ariaSelected = String(index === chosen);
      tab.tabIndex = index === chosen ? 0 : -1;
    });
    ids.forEach((id, index) => (byId(id).hidden = index !== chosen));
    onShow(ids[chosen] ?? '');
  }

  tabs.forEach((tab, index) => {
    tab.onclick = () => {
      show(index);
      // On a phone, the panel is under the chat.
      byId('tabs').parentElement?.scrollIntoView();
    };
    tab.onkeydown = (event) => {
      const target = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 }[event.key];
      if (target === undefined) return;
      event.preventDefault();
      const chosen = (target + tabs.length) % tabs.length;
      show(chosen);
      tabs[chosen]?.focus();
    };
  });
  return (id) => show(Math.max(0, ids.indexOf(id)));
}
