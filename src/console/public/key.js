import { byId, field } from './dom.js';

const STORED_AS = 'twospeed.key';
const dialog = /** @type {HTMLDialogElement} */ (byId('key-dialog'));
/** @type {Promise<boolean> | undefined} */
let asking;

export const currentKey = () => sessionStorage.getItem(STORED_AS);

/**
 * Requests that fail together share one prompt. The window gets `keychange` when the key is set or forgotten.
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
      if (dialog.returnValue !== '') dispatchEvent(new Event('keychange'));
    };
    dialog.showModal();
  }));
}
