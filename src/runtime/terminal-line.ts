const MAX_FIELDS_CHARS_ON_ONE_LINE = 120;

/** A log record's message and fields for a person: on one line if they fit, and else a field a line. */
export function terminalLine({ level, time, msg, err, ...fields }: Record<string, unknown>): string {
  const pairs = Object.entries(fields).map(([name, value]) => `${name}: ${printable(value)}`);
  const stack = (err as { stack?: unknown } | undefined)?.stack ?? err;
  const trace =
    stack === undefined ? [] : (typeof stack === 'string' ? stack.split('\n') : [stack]).map(printable);
  const short = trace.length === 0 && pairs.join('  ').length <= MAX_FIELDS_CHARS_ON_ONE_LINE;
  return [printable(msg), ...pairs, ...trace].join(short ? '  ' : '\n    ');
}

/** A conversation id is untrusted text, so it must not move the terminal's cursor or start a new line. */
export function printable(value: unknown): string {
  return (typeof value === 'string' ? value : JSON.stringify(value)).replace(
    /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
