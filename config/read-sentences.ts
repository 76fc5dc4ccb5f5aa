import { isObject } from 'class-validator';
import en from './languages/en.sentences.json';
import { PLACEHOLDER, type SentenceKey, type SentenceTable, type Template } from './sentences';

type Written = Readonly<Record<string, unknown>>;

const MAX_SENTENCE_CHARACTERS = 400;
const PLURAL_FORMS = ['zero', 'one', 'two', 'few', 'many', 'other'];
/** These tell a person what they are asked to approve, so none may leave a part out. */
const MUST_BE_WHOLE = /^(?:approval_question$|review_question$|action_)/;

const formsOf = (template: Template): string[] =>
  typeof template === 'string' ? [template] : Object.values(template);

export function placeholdersOf(template: Template): string[] {
  return [...new Set(formsOf(template).join(' ').match(PLACEHOLDER))].sort();
}

/** A pack's `sentences` section, laid over the English one. */
export function readSentences(
  tag: string,
  own: Written | undefined,
  english: Written | undefined,
  complain: (entry: string, problem: string) => void,
): SentenceTable {
  for (const [key, template] of Object.entries(own ?? {})) {
    const problem = problemWith(key, template);
    if (problem) complain(`sentences.${key}`, problem);
  }
  return { locale: own ? tag : 'en', templates: { ...english, ...own } as SentenceTable['templates'] };
}

function problemWith(key: string, template: unknown): string | undefined {
  if (!Object.hasOwn(en, key)) return 'is not a sentence; the keys are in config/languages/en.sentences.json';
  const known = placeholdersOf(en[key as SentenceKey]);
  if (!isTemplate(template, known.includes('{count}'))) {
    return known.includes('{count}')
      ? 'must be a text, or texts by plural form, such as {"one": "…", "other": "…"}'
      : 'must be a text';
  }
  const forms = formsOf(template);
  if (forms.some((text) => !text.trim() || text.length > MAX_SENTENCE_CHARACTERS))
    return `must have from 1 to ${MAX_SENTENCE_CHARACTERS} characters`;
  // Looser than a placeholder, so that "{ action }" and "{acción}" are caught too.
  const used: string[] = forms.join(' ').match(/\{[^{}]*\}/g) ?? [];
  const unknown = used.find((placeholder) => !known.includes(placeholder));
  if (unknown) return `has the unknown placeholder ${unknown}; it takes ${known.join(', ') || 'none'}`;
  const missing = known.find((placeholder) => !used.includes(placeholder));
  return missing && MUST_BE_WHOLE.test(key)
    ? `must keep ${missing}, so that a person knows what is to be approved`
    : undefined;
}

function isTemplate(value: unknown, counts: boolean): value is Template {
  if (typeof value === 'string') return true;
  return (
    counts &&
    isObject(value) &&
    'other' in value &&
    Object.entries(value).every(([form, text]) => PLURAL_FORMS.includes(form) && typeof text === 'string')
  );
}
