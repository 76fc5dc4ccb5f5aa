/** @import { SettingsView } from '../settings-view' */
import { address } from './address.js';
import { json } from './api.js';
import { asText, byId, el } from './dom.js';
import { fill, filterField } from './panels.js';

const search = filterField('setting', showSettings);

export function showSettings() {
  search.value = address().get('setting') ?? '';
  void fill(byId('setting-list'), sectionsWith(search.value.trim().toLowerCase()));
}

/** @param {string} words */
async function sectionsWith(words) {
  /** @type {[SettingsView, Record<string, unknown>]} */
  const [{ sections }, values] = await Promise.all([json('v1/console/settings'), json('v1/config')]);
  const found = sections.flatMap(({ title, settings }) => {
    const rows = settings
      .filter(({ name, meaning }) =>
        [title, name, name.replaceAll('_', ' '), meaning].join('\n').toLowerCase().includes(words),
      )
      .map((setting) => row(setting, values[setting.name]));
    return rows.length > 0 ? [el('h3', {}, title), el('ul', 'summaries', ...rows)] : [];
  });
  return found.length > 0 ? found : [el('p', 'hint', 'None found.')];
}

/** @param {SettingsView['sections'][number]['settings'][number]} setting @param {unknown} value */
function row({ name, meaning, default: initial }, value) {
  const [now, usual] = [shown(value), shown(initial)];
  // A long name may break, but only after an underscore.
  const parts = name.split(/(?<=_)/).flatMap((part) => [part, el('wbr')]);
  return el(
    'li',
    {},
    el('header', {}, el('code', {}, ...parts), el(now === usual ? 'span' : 'b', {}, now)),
    el(
      'p',
      'hint',
      ...meaning.split('`').map((part, index) => (index % 2 === 1 ? el('code', {}, part) : part)),
      ` Default: ${usual}`,
    ),
  );
}

/** @param {unknown} value @returns {string} */
function shown(value) {
  return (
    (Array.isArray(value)
      ? value.map(asText).join(', ')
      : value !== null && value !== undefined && asText(value)) || 'unset'
  );
}
