/** @typedef {Node | string | false | null | undefined} Child */

/**
 * Builds an element. A string child becomes a text node, so no text is ever read as markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]> | string} properties or just a class name
 * @param {Child[]} children
 */
export function el(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, typeof properties === 'string' ? { className: properties } : properties);
  element.append(...children.flatMap((child) => child || []));
  return element;
}

/** @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`The page has no #${id}`);
  return element;
}

/** A form field. @param {string} id */
export const field = (id) => /** @type {HTMLInputElement} */ (byId(id));

/** Leaves text that has not changed alone, so that a screen reader does not say it again. @param {HTMLElement} element @param {string} text */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @param {string} value a state or a policy, which the style sheet colours. */
export function badge(value, element = el('span', 'badge')) {
  element.dataset.value = value;
  setText(element, value.replaceAll('_', ' '));
  return element;
}

/** @param {[name: string, value: Child][]} pairs */
export const facts = (pairs) =>
  el('dl', 'facts', ...pairs.flatMap(([name, value]) => [el('dt', {}, name), el('dd', {}, value)]));

/** These could hide or reorder the text around them. Emoji and several scripts need the joiners, so those stay. */
const UNSEEN = /[\p{Bidi_Control}\u200b\u2060-\u2064\ufeff\u{e0000}-\u{e007f}]/gu;

/** Escapes invisible characters, so that someone who approves a value sees all of it. @param {unknown} value */
export function asText(value) {
  const text = typeof value === 'string' && value !== '' ? value : JSON.stringify(value);
  return text.replace(UNSEEN, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
}

/** @param {number} count */
export const ms = (count) => `${Math.round(count).toLocaleString('en')} ms`;

/** @param {string} time */
export const when = (time) => new Date(time).toLocaleString([], { dateStyle: 'short', timeStyle: 'short' });

/** @param {string} rule what raised a call's policy. */
export const ruleName = (rule) => (rule === 'VALUES_CHECK' ? 'the values check' : `the rule “${rule}”`);
