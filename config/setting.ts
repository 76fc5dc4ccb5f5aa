import { isURL } from 'class-validator';

/** How one kind of value is read from an environment variable, and checked. */
export interface Kind {
  /** Completes "must be …" in errors, and is shown in the docs. */
  readonly allowed: string;
  /** Text that cannot be read is passed on unchanged, for `valid` to refuse. */
  readonly parse: (text: string) => unknown;
  readonly valid: (value: unknown) => boolean;
  /** Never echoed, logged or served. */
  readonly secret?: boolean;
}

export interface Declaration {
  readonly property: string;
  /** The variable's name, then any other names that it is also read as. */
  readonly names: readonly [string, ...string[]];
  readonly kind: Kind;
  readonly doc: string;
  /** A profile may override it. */
  readonly perProfile: boolean;
}

const declarations = new Map<unknown, Declaration[]>();

/** Binds a property to an environment variable. The property's initial value is the default. */
export function Setting(name: string | Declaration['names'], kind: Kind, doc: string): PropertyDecorator {
  return declare({ names: typeof name === 'string' ? [name] : name, kind, doc, perProfile: false });
}

/** A setting that a profile may override. Read it from the conversation's `Profile`, and not by injection. */
export function ProfileSetting(name: string, kind: Kind, doc: string): PropertyDecorator {
  return declare({ names: [name], kind, doc, perProfile: true });
}

function declare(setting: Omit<Declaration, 'property'>): PropertyDecorator {
  return (target, property) => {
    const declared = { ...setting, property: String(property) };
    declarations.set(target.constructor, [...declarationsOf(target), declared]);
  };
}

export function declarationsOf(section: object): readonly Declaration[] {
  return declarations.get(section.constructor) ?? [];
}

export function textThat(allowed: string, valid: (text: string) => boolean): Kind {
  return { allowed, parse: (text) => text, valid: (value) => typeof value === 'string' && valid(value) };
}

export function listOf(allowed: string, valid: (item: string) => boolean = () => true): Kind {
  return {
    allowed: `a comma-separated list of ${allowed}`,
    parse: (text) => text.split(',').flatMap((item) => item.trim() || []),
    valid: (value) => Array.isArray(value) && value.length > 0 && (value as string[]).every(valid),
  };
}

export function oneOf(...choices: string[]): Kind {
  const kind = textThat(`one of ${choices.join(', ')}`, (text) => choices.includes(text));
  return { ...kind, parse: (text) => text.toLowerCase() };
}

export function integer(min: number, max: number): Kind {
  return {
    allowed: `a whole number from ${min} to ${max}`,
    parse: (text) => (/^\d+$/.test(text) ? Number(text) : text),
    valid: (value) => typeof value === 'number' && value >= min && value <= max,
  };
}

/** From 0 up, written with or without a point. */
export function decimal(allowed: string, valid: (value: number) => boolean): Kind {
  return {
    allowed,
    parse: (text) => (/^(?:\d*\.)?\d+$/.test(text) ? Number(text) : text),
    valid: (value) => typeof value === 'number' && valid(value),
  };
}

export function secret(kind: Kind): Kind {
  return { ...kind, secret: true };
}

/** The longest delay that a Node.js timer can hold. */
const MAX_TIMER_MS = 2 ** 31 - 1;
const BOOLEANS = new Map<string, boolean>([
  ...['true', '1', 'yes', 'on'].map((word) => [word, true] as const),
  ...['false', '0', 'no', 'off'].map((word) => [word, false] as const),
]);

export const TEXT = textThat('text', () => true);
export const FRACTION = decimal('a number from 0 to 1', (value) => value <= 1);
export const DELAY_MS = integer(0, MAX_TIMER_MS);
export const TIMEOUT_MS = integer(1, MAX_TIMER_MS);

export const BOOLEAN: Kind = {
  allowed: 'true or false (also 1/0, yes/no, on/off)',
  parse: (text) => BOOLEANS.get(text.toLowerCase()) ?? text,
  valid: (value) => typeof value === 'boolean',
};

export const HTTP_URL = textThat('an http:// or https:// URL with no user name or password', (text) =>
  isURL(text, {
    protocols: ['http', 'https'],
    require_protocol: true,
    require_tld: false,
    allow_underscores: true,
    disallow_auth: true,
  }),
);

/** Keys travel in HTTP headers. */
export const isKey = (text: string): boolean => /^[\x21-\x7e]+$/.test(text);
export const KEY = secret(textThat('printable ASCII with no spaces', isKey));
