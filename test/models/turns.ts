import type { Reply } from './recording-proxy';

type Calls = Exclude<Reply, string>;

/** What the person says, and how a good model would plan for it. */
export interface Turn {
  readonly say: string;
  /** The calls of each plan, in order. */
  readonly plans?: readonly Calls[];
  /** Said once those calls have their results, while the planner is still thinking. */
  readonly steer?: Turn;
}

export const LONG_FILE = 'garden-diary.txt';
/** About 9,000 tokens: twice the context. */
export const LONG_TEXT = Array.from(
  { length: 400 },
  (_, day) =>
    `Day ${day + 1}: watered bed ${day % 7}, picked ${(day * 37) % 90} figs, and tied the beans up again.`,
).join('\n');

const TOPICS = ['figs', 'tides', 'sourdough', 'owls', 'glaciers', 'violins', 'bees', 'lighthouses', 'chess'];
const PLACES = ['Oslo', 'Paris', 'Wellington', 'Santa Fe'];

const forecast = (location: string) => ['weather_forecast', { location }] as const;

// Every message has its number in it, so an older one cannot be mistaken for it in a prompt.
export const talk = (n: number): Turn => ({
  say: `Question ${n}: what is worth knowing about ${TOPICS[n % TOPICS.length]!}?`,
});

export const weather = (n: number, place = PLACES[n % PLACES.length]!): Turn => ({
  say: `Question ${n}: what is the weather like in ${place}?`,
  plans: [[forecast(place)]],
});

export const twoAtOnce = (n: number): Turn => ({
  say: `Question ${n}: is the weather warmer in Oslo or in Wellington?`,
  plans: [[forecast('Oslo'), forecast('Wellington')]],
});

export const twoInARow = (n: number): Turn => ({
  say: `Request ${n}: add jar ${n} to my shopping list, and then read me the list`,
  plans: [
    [['reminders_add_item', { list: 'shopping', item: `jar ${n}` }]],
    [['reminders_read_items', { list: 'shopping' }]],
  ],
});

export const steered = (n: number): Turn => ({
  ...weather(n, 'Oslo'),
  steer: { say: `actually, for question ${n}, make it the weather in Paris`, plans: [[forecast('Paris')]] },
});

const listFolder = (n: number, path: string): Turn => ({
  say: `Request ${n}: list the files in the directory ${path}`,
  plans: [[['files_list_directory', { path }]]],
});

const readLongFile = (n: number, folder: string): Turn => ({
  say: `Request ${n}: read the text file ${LONG_FILE} and sum it up`,
  plans: [[['files_read_text_file', { path: `${folder}/${LONG_FILE}` }]]],
});

/** It opens with four forecasts. After that half the turns call a skill; with a folder, some use its files. */
export function conversation(length: number, folder?: string) {
  return Array.from({ length }, (_, index): Turn => {
    const n = index + 1;
    if (n <= 4) return weather(n);
    if (n % 2 === 1) return talk(n);
    if (n % 20 === 12) return steered(n);
    if (folder && n % 20 === 6) return listFolder(n, folder);
    if (folder && n % 20 === 18) return readLongFile(n, folder);
    if (n % 10 === 0) return twoInARow(n);
    return n % 10 === 4 ? twoAtOnce(n) : weather(n, PLACES[(n / 2) % PLACES.length]);
  });
}

/** About 570 characters, and different in each turn from the first word on. */
export function answer(n: number) {
  return (
    `Answer ${n} is a long one, so settle in. The short version is that it depends on the season, on where you ` +
    'are standing, and on how much patience you have that day. Most people start with the obvious choice, find ' +
    'that it works well enough, and never look any further. If you do look further, you will find that the ' +
    'small details matter more than the big ones, and that the old advice is usually right for reasons that ' +
    'nobody remembers. I would try it once the simple way, write down what happened, and change only one thing ' +
    'the next time you have a free afternoon.'
  );
}
