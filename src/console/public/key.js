import { byId, field } from './dom.js';

const STORED_AS = 'twospeed.key';
const dialog = /** @type {HTMLDialogElement} */ (byId('key-dialog'));
/** @type {Promise<boolean> | undefined} */
let asking;

/** Gets a `change` event when the key is set or forgotten. */
export const keyChanges = new EventTarget();

export const currentKey = () => sessionStorage.getItem(STORED_AS);

/**
 * Requests that fail together share one prompt.
 * @param {string} reason
 * @returns {Promise<boolean>} whether the key was set or forgotten.
 */
export function askForKey(reason) {
  return (asking ??= new Promise((resolve) => {
    const input = field('key');
    byId('key-reason').textContent = reason;
    byId('forget-key').hidden = currentKey() === null;
    dialog.returnValue = '';
    dialog.onclose = () => {
      if (dialog.returnValue === 'use') sessionStorage.setItem(STORED_AS, input.value.trim());
      if (dialog.returnValue === 'forget') sessionStorage.removeItem(STORED_AS);
      input.value = '';
      asking = undefined;
      resolve(dialog.returnValue !== '');
      if (dialog.returnValue !== '') keyChanges.dispatchEvent(new Event('change'));
    };
    dialog.showModal();
  }));
}
