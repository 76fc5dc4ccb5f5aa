import { SAY } from '../phrases';

/** What the person says, and what a good model does about it. The model knows a turn by its words. */
export interface Turn {
  readonly say: string;
  readonly call?: { readonly name: string; readonly arguments: object };
  readonly answer: string;
  /** It is heard, not read, and is long enough to stream well past the time of one call. */
  readonly spoken?: boolean;
  /** How long the tool takes, if it is the weather. */
  readonly toolMs?: number;
  /** twospeed's planner says with its call that there will be no other. */
  readonly final?: boolean;
  /** twospeed must run one skill too many. */
  readonly mispredicted?: boolean;
}

const talk = (say: string, answer: string): Turn => ({ say, answer });
const using =
  (name: string) =>
  (say: string, args: object, answer: string): Turn => ({ say, call: { name, arguments: args }, answer });
const [weather, clock] = [using('weather_forecast'), using('clock_now')];
const [add, read] = [using('reminders_add_item'), using('reminders_read_items')];
const slowRead = (location: string): Turn => ({
  ...weather(`what's the weather in ${location}?`, { location }, 'It is 4 degrees and overcast there.'),
  toolMs: 200,
});

/** Each is the first turn of a conversation of its own. */
export const TIMED = {
  greeting: talk('hello', 'Hello! Good to hear from you.'),
  chat: talk(SAY.chat, 'That sounds like a fine way to spend an evening.'),
  predicted: weather(
    "what's the weather in Oslo?",
    { location: 'Oslo' },
    'It is 4 degrees and overcast, with light rain to come.',
  ),
  slow: slowRead('Santa Fe'),
  unpredicted: clock(
    'would Bo be awake yet, over in Tokyo?',
    { location: 'Asia/Tokyo' },
    'I would give it another hour or two before calling.',
  ),
  write: add(
    'put figs on my shopping list',
    { item: 'figs', list: 'shopping' },
    'Figs are on the shopping list now.',
  ),
  final: {
    ...add('we are out of dates again', { item: 'dates', list: 'shopping' }, 'Dates are on the list.'),
    final: true,
  },
  mispredicted: {
    ...weather(
      "what's the weather in Paris?",
      { location: 'Paris, Texas' },
      'Over in Texas it is 4 degrees and overcast.',
    ),
    mispredicted: true,
  },
  spoken: {
    ...talk(
      'I have never understood the tides',
      'The moon pulls the sea towards it, and makes a bulge. There is a second bulge on the far side of the earth. ' +
        'The earth turns through both of them every day. That is why most coasts get two high tides.',
    ),
    spoken: true,
  },
} satisfies Record<string, Turn>;

export type Kind = keyof typeof TIMED;
/** Only their calls are counted, so they are played once. */
export const UNTIMED: readonly Kind[] = ['greeting', 'final'];
export const KINDS = Object.keys(TIMED) as Kind[];

export type Round = Record<Kind, Turn>;
/** twospeed caches forecasts, so each round's slow read is for a new town. */
export const TOWNS = 'Bergen Tromso Narvik Molde Hamar Larvik Skien Alta Voss Grimstad'.split(' ');
export const ROUNDS = TOWNS.map((town): Round => ({ ...TIMED, slow: slowRead(town) }));

/** Three greetings or thanks, nine remarks and questions, eight reads and four writes. */
export const CONVERSATION: readonly Turn[] = [
  talk('good morning', 'Good morning! I hope you slept well.'),
  weather(
    "what's the weather in Wellington?",
    { location: 'Wellington' },
    'Overcast and 4 degrees, with light rain likely and a high of 7. A day for a proper coat.',
  ),
  talk(
    'my sister is coming to stay on Friday and I have nothing planned',
    'That gives you a few days. One good dinner at home and one outing is usually plenty for a weekend.',
  ),
  talk(
    'what could I cook for someone who does not eat meat?',
    'A mushroom risotto is hard to beat, and you can talk while you stir. Baked aubergine with feta is easier still, since the oven does the work.',
  ),
  add(
    'add arborio rice to my shopping list',
    { item: 'arborio rice', list: 'shopping' },
    'Arborio rice is on the shopping list.',
  ),
  add('and mushrooms too', { item: 'mushrooms', list: 'shopping' }, 'Mushrooms are on there as well.'),
  talk(
    'does the kind of mushroom matter much?',
    'A little. Chestnut mushrooms have more flavour than white ones, and a handful of dried porcini in the stock makes the biggest difference.',
  ),
  read("what's on my shopping list?", { list: 'shopping' }, 'So far you have arborio rice and mushrooms.'),
  talk('thanks', 'Any time.'),
  clock(
    'she is flying from Lisbon, would she be up by now?',
    { location: 'Europe/Lisbon' },
    'Going by the time over there, I would send a text rather than ring.',
  ),
  talk(
    'we have not seen each other for nearly two years',
    'That is a long gap. I would keep the first evening quiet, so that you have room to catch up.',
  ),
  weather(
    'will it rain in Wellington tomorrow?',
    { location: 'Wellington', when: 'tomorrow' },
    'No, tomorrow looks clear and dry, between 3 and 8 degrees.',
  ),
  talk(
    'she likes walking but her knee is not great',
    'Then stay on the flat. A waterfront path with a cafe halfway lets her turn back whenever she likes, without making a thing of it.',
  ),
  add(
    'remind me tomorrow at 6pm to make up the spare bed',
    { item: 'make up the spare bed', when: 'tomorrow at 6pm' },
    'I will remind you tomorrow at 6 in the evening.',
  ),
  talk(
    'how long does a risotto keep?',
    'About a day in the fridge, if you cool it quickly. Leftovers are best rolled into balls and fried.',
  ),
  clock('what time is it?', {}, 'It is just coming up to the hour.'),
  talk(
    'I always leave the cleaning until the last minute',
    'Most people do. The bathroom and the kitchen are the only rooms that a guest really notices.',
  ),
  using('reminders_remove_item')(
    'take the mushrooms off, I found some in the freezer',
    { item: 'mushrooms', list: 'shopping' },
    'Mushrooms are off the list.',
  ),
  weather(
    'and how about the day after, for that walk?',
    { location: 'Wellington', when: 'the day after tomorrow' },
    'Snow is likely then, at 4 to 9 degrees, so I would keep a museum in reserve.',
  ),
  talk(
    'is there a card game that works well for two?',
    'Gin rummy is quick to learn, and cribbage is better once you know it. Both need only one pack.',
  ),
  read('what reminders do I have?', { list: 'reminders' }, 'Just one: make up the spare bed, tomorrow at 6.'),
  talk(
    'I think that is everything sorted then',
    'It sounds like it: dinner, a walk, a bed and a game for the evening.',
  ),
  read('is there anything I still have to pick up?', { list: 'shopping' }, 'Only the arborio rice.'),
  talk('thank you so much', 'You are welcome. Enjoy the visit!'),
];
