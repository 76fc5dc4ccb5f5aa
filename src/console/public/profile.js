/** @import { SettingsView } from '../settings-view' */
import { json } from './api.js';
import { byId } from './dom.js';

const picker = /** @type {HTMLSelectElement} */ (byId('profile'));
const none = new Option('default', '');
/** @type {string | undefined} */
let chosen;

picker.onchange = () => (chosen = picker.value || undefined);

/** Offers the server's profiles, if it has any and the key may list them. */
export async function offerProfiles() {
  /** @type {Pick<SettingsView, 'profiles'>} */
  const { profiles } = await json('v1/console/settings').catch(() => ({ profiles: [] }));
  picker.replaceChildren(none, ...profiles.map((name) => new Option(name, name)));
  picker.value = picker.dataset.shown ?? '';
  byId('profile-choice').hidden = profiles.length === 0;
}

/** It goes with the next message. */
export const chosenProfile = () => chosen;

export function resetProfile() {
  chosen = undefined;
}

/** @param {string | null} remembered a conversation can change its profile, but not go back to none. */
export function drawProfile(remembered) {
  none.disabled = remembered !== null;
  const shown = (picker.dataset.shown = chosen ?? remembered ?? '');
  if (picker.value !== shown) picker.value = shown;
}
