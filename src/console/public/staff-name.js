import { el } from './dom.js';

const STORED_AS = 'twospeed.staff';
const MAX_NAME_CHARS = 200;

/** A field for the name that staff answer and speak under. All of them hold the same name. */
export function staffNameField() {
  const input = el('input', {
    className: 'staff-name',
    value: sessionStorage.getItem(STORED_AS) ?? '',
    required: true,
    maxLength: MAX_NAME_CHARS,
    dir: 'auto',
    autocomplete: 'off',
  });
  input.oninput = () => {
    sessionStorage.setItem(STORED_AS, input.value);
    for (const other of document.querySelectorAll('.staff-name'))
      if (other !== input && other instanceof HTMLInputElement) other.value = input.value;
  };
  return input;
}

/** If there is none, the browser asks for it at the field. @param {HTMLInputElement} input */
export function nameIn(input) {
  input.value = input.value.trim();
  return input.reportValidity() ? input.value : undefined;
}
