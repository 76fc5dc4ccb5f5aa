const PREFIX = 'twospeed.draft.';

/** @typedef {{ text: string, unsent?: { id: string, text: string } }} Typed `unsent` may have arrived, so a resend uses its id. */

/** What was typed in a conversation, and not yet sent. It is kept in this tab. @param {string} id @returns {Typed} */
export const typedIn = (id) => JSON.parse(sessionStorage.getItem(PREFIX + id) ?? '{"text":""}');

/** @param {string} id @param {Partial<Typed>} changes */
export function keepTyped(id, changes) {
  const typed = { ...typedIn(id), ...changes };
  if (typed.text || typed.unsent) sessionStorage.setItem(PREFIX + id, JSON.stringify(typed));
  else sessionStorage.removeItem(PREFIX + id);
}

export function forgetTyped() {
  for (const name of Object.keys(sessionStorage))
    if (name.startsWith(PREFIX)) sessionStorage.removeItem(name);
}
