const CARDINALS = (
  'zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen ' +
  'seventeen eighteen nineteen'
).split(' ');
const ORDINALS = (
  'zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth ' +
  'fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth'
).split(' ');
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');
const WEEKDAY_NAMES = ['monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday', 'sunday'];

export const WEEKDAY = `(?:${WEEKDAY_NAMES.join('|')})`;
export const MONTH =
  '(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|' +
  'oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)';
const UNIT = '(?:second|minute|hour|day|week|fortnight|month|year)';

/** 1 for Monday to 7 for Sunday, as in ISO 8601. */
export function weekdayNumber(name: string): number {
  return WEEKDAY_NAMES.indexOf(name) + 1;
}

type Rewrite = readonly [RegExp, string | ((match: string, ...groups: string[]) => string)];

const tens = (word: string): number => (TENS.indexOf(word) + 2) * 10;

const SPELLING: readonly Rewrite[] = [
  [/[‘’]/g, "'"],
  [/@/g, ' at '],
  [/(?<=\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,7}) ?[-–] ?(?=mon|tue|wed|thu|fri|sat|sun)/g, ' to '],
  [/[,;!?()"]|\s[-–]\s/g, ' '],
  [/\s+/g, ' '],
  [/(?<=[\d ])\.? ?([ap]) ?\.? ?m\b(?: ?\.)?/g, ' $1m '],
  [/(?<=\d)([ap])\b/g, ' $1m'],
  [/(?<=[a-z])[.-]|(?<=\d)\.(?!\d)|(?<=\d)-(?=[a-z])/g, ' '],
  [new RegExp(`\\b(${MONTH})(?=\\d)`, 'g'), '$1 '],
  [/\b(?:tmrw?|tmw|tomm?orr?ow|2morr?ow?|tomoz)(?:'?s)?\b/g, 'tomorrow'],
  [/\btonite\b/g, 'tonight'],
  [/\b(?:mid ?day|noonish|noontime)\b/g, 'noon'],
  [/\bmid night\b/g, 'midnight'],
  [/\bo'? ?clock\b/g, 'oclock'],
  [/'s? time\b|'s\b|'|(?<=\d) ?ish\b/g, ''],
  [/\bin (?:about|around|like|roughly)\b/g, 'in'],
  [/\b(?:around|about|approximately|by)\b/g, 'at'],
  [/\b(?:early|late|sharp|exactly|sometime|please)\b|^later\b/g, ' '],
  [
    /\b(mon|tues?|weds?|thu(?:rs?)?|fri|sat|sun)\b/g,
    (short) => WEEKDAY_NAMES.find((name) => name.startsWith(short.slice(0, 3))) ?? short,
  ],
  [/\s+/g, ' '],
];

const NUMBERS: readonly Rewrite[] = [
  [/\b(a|one|\d+) second\b/g, '$1 seconds'],
  [
    new RegExp(`\\b(twenty|thirty) (${ORDINALS.slice(1, 10).join('|')})\\b`, 'g'),
    (_, ten, one) => `${tens(ten) + ORDINALS.indexOf(one)}th`,
  ],
  [new RegExp(`\\b(?:${ORDINALS.join('|')})\\b`, 'g'), (word) => `${ORDINALS.indexOf(word)}th`],
  [/\bthirtieth\b/g, '30th'],
  [
    new RegExp(`\\b(${TENS.join('|')})(?: (${CARDINALS.slice(1, 10).join('|')}))?\\b`, 'g'),
    (_, ten, one) => String(tens(ten) + Math.max(0, CARDINALS.indexOf(one))),
  ],
  [new RegExp(`\\b(?:${CARDINALS.join('|')})\\b`, 'g'), (word) => String(CARDINALS.indexOf(word))],
  [/(?<=\d) oh? (\d)\b/g, ':0$1'],
  [/(?<=\d)(?:st|nd|rd)\b/g, 'th'],
];

const DURATIONS: readonly Rewrite[] = [
  [
    /(?<![\d/])(?:(\d+) (?:and )?|\ban? )?([1-3])[/⁄]([2-4]) ?(?:of )?(?:an? )?(?=h(?:ou)?rs?\b|min|days?\b)/g,
    (_, whole, over, under) => `${Number((Number(whole || 0) + Number(over) / Number(under)).toFixed(6))} `,
  ],
  [/\b(in \d+) ?h ?(\d+)(?: ?m(?:ins?)?)?\b/g, '$1 hours $2 minutes'],
  [/\b(\d\d?)h(\d\d)\b/g, '$1:$2'],
  [/(?<=\d) ?(?:s|secs?)\b/g, ' seconds'],
  [/(?<=\d) ?m\b|(?<![a-z])mins?\b/g, ' minutes'],
  [/(?<=\d) ?h\b|(?<![a-z])hrs?\b/g, ' hours'],
  [/(?<=\d) ?d\b/g, ' days'],
  [/(?<![a-z])wks?\b/g, ' weeks'],
  [new RegExp(`(?<=\\d)(?=${UNIT})`, 'g'), ' '],
  [/\s+/g, ' '],
  [/\b(?:a )?half (?:an? )?hour\b/g, '30 minutes'],
  [/\b(?:(3) |a )?quarters? of an hour\b/g, (_, three) => (three ? '45 minutes' : '15 minutes')],
  [/\b(?:a )?couple(?: of)?\b/g, '2'],
  [new RegExp(`(?<!(?:once|1) )\\ban? (?=${UNIT})`, 'g'), '1 '],
  [/\b(\d+) and a half\b/g, '$1.5'],
  [new RegExp(`\\b(\\d+) (${UNIT})s? and a half\\b`, 'g'), '$1.5 $2'],
  [/\b(\d+) fortnights?\b/g, (_, count) => `${Number(count) * 2} weeks`],
];

/**
 * One spelling for each way of saying a time: lower case, digits for numbers, `th` for every ordinal, whole
 * weekday and unit names, and `am` or `pm` as a word. The other readers in this folder expect it.
 */
export function normaliseTimeWords(words: string): string {
  return [...SPELLING, ...NUMBERS, ...DURATIONS]
    .reduce(
      (text, [pattern, rewrite]) =>
        typeof rewrite === 'string' ? text.replace(pattern, rewrite) : text.replace(pattern, rewrite),
      words
        .replace(/(?<=\d)(?=[½¼¾])/g, ' ')
        .normalize('NFKC')
        .toLowerCase(),
    )
    .trim();
}

/** The text with a match taken out of it. */
export function without(text: string, match: RegExpExecArray | null): string {
  if (!match) return text;
  return `${text.slice(0, match.index)} ${text.slice(match.index + match[0].length)}`
    .replace(/ +/g, ' ')
    .trim();
}
