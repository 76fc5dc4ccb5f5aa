import { el } from './dom.js';

/** @typedef {Record<string, string | undefined>} Changes An empty value removes its name. */

/** What is open. It is kept after the `#`, which can be bookmarked and is never sent to the server. */
export const address = () => new URLSearchParams(location.hash.slice(1));

/** @param {Changes} changes */
function changed(changes) {
  const next = address();
  for (const [name, value] of Object.entries(changes)) {
    if (value) next.set(name, value);
    else next.delete(name);
  }
  return `#${next}`;
}

/** Opens something else, as a step that Back undoes. @param {Changes} changes */
export function go(changes) {
  history.pushState(null, '', changed(changes));
  dispatchEvent(new PopStateEvent('popstate'));
}

/** Records what the page already shows, without adding a step to the history. @param {Changes} changes */
export const updateAddress = (changes) => history.replaceState(null, '', changed(changes));

/** Opens a conversation in staff mode. @param {string} id */
export function conversationLink(id, label = id) {
  const link = el('a', { href: `#${new URLSearchParams({ conversation: id })}`, className: 'link' }, label);
  link.onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go({ conversation: id });
    const transcript = document.getElementById('transcript');
    transcript?.focus({ preventScroll: true });
    transcript?.parentElement?.scrollIntoView({ block: 'nearest' });
  };
  return link;
}
