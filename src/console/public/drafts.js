const PREFIX = 'twospeed.draft.';

/** @typedef {{ text: string, unsent?: { id: string, text: string } }} Draft `unsent` may have arrived, so a resend uses its id. */

/** What was typed in a conversation, and not yet sent. It is kept in this tab. @param {string} id @returns {Draft} */
export const draftOf = (id) => JSON.parse(sessionStorage.getItem(PREFIX + id) ?? '{"text":""}');

/** @param {string} id @param {Partial<Draft>} changes */
export function keepDraft(id, changes) {
  const draft = { ...draftOf(id), ...changes };
  if (draft.text || draft.unsent) sessionStorage.setItem(PREFIX + id, JSON.stringify(draft));
  else sessionStorage.removeItem(PREFIX + id);
}

export function dropDrafts() {
  for (const name of Object.keys(sessionStorage))
    if (name.startsWith(PREFIX)) sessionStorage.removeItem(name);
}
