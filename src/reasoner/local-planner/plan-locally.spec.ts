import fc from 'fast-check';
import { planLocally } from './plan-locally';

/** Each call as its skill's last name and its argument values: `add_item(figs|shopping)`. */
function plan(text: string) {
  return planLocally(text, { agentName: 'Pip (beta)' })
    .map(({ skillId, arguments: args }) => {
      const name = skillId.split('.')[1]!;
      return name === 'ask' ? name : `${name}(${Object.values(args).join('|')})`;
    })
    .join(' ');
}

it('names the skills and their arguments', () => {
  expect(
    planLocally("add eggs and milk to my shopping list and what's the weather in Oslo tomorrow"),
  ).toEqual([
    { skillId: 'reminders.add_item', arguments: { item: 'eggs', list: 'shopping' } },
    { skillId: 'reminders.add_item', arguments: { item: 'milk', list: 'shopping' } },
    { skillId: 'weather.forecast', arguments: { location: 'Oslo', when: 'tomorrow' } },
  ]);
});

describe.each([
  [
    'lists',
    [
      ['put figs on my shopping list', 'add_item(figs|shopping)'],
      [
        'Hey Pip (beta), could you PLEASE add Ben’s Jam to the Shopping List?! 🙏',
        "add_item(Ben's Jam|shopping)",
      ],
      [
        'add mac and cheese, 2% milk & tea to the list',
        'add_item(mac and cheese) add_item(2% milk) add_item(tea)',
      ],
      ['add “salt and pepper” to my shopping list', 'add_item(salt and pepper|shopping)'],
      ['add wash and dry the car to my list of things to do', 'add_item(wash and dry the car|to-do)'],
      ['add to my packing list:\nsocks\nsoap', 'add_item(socks|packing) add_item(soap|packing)'],
      ["we're out of rice, so put it on the shopping list", 'add_item(rice|shopping)'],
      [
        'add figs to my shopping list and socks to my packing list',
        'add_item(figs|shopping) add_item(socks|packing)',
      ],
      [
        'add figs to my shopping list and then socks to my packing list',
        'add_item(figs|shopping) add_item(socks|packing)',
      ],
      [
        'clear everything from my shopping list and my packing list',
        'clear_list(shopping) clear_list(packing)',
      ],
      ['take leeks off my shopping list and add kale', 'remove_item(leeks|shopping) add_item(kale|shopping)'],
      ['add eggs and 🍌 to my shopping list 🙏', 'add_item(eggs|shopping) add_item(🍌|shopping)'],
      ['add 🍌🍎 and milk 🥛 to the list', 'add_item(🍌) add_item(🍎) add_item(milk)'],
      ['start a camping list with pegs', 'add_item(pegs|camping)'],
      ["we're out of rice, add it to the list", 'add_item(rice|shopping)'],
      ['remove milk', 'remove_item(milk)'],
      ['tick the gutters off my to-do list', 'complete_item(the gutters|to-do)'],
      ['mark figs as done', 'complete_item(figs)'],
      ['empty the packing list', 'clear_list(packing)'],
      ['take everything off the packing list', 'clear_list(packing)'],
      ["what's on my shopping list?", 'read_items(shopping)'],
      ['did I add quinces to the shopping list', 'read_items(shopping)'],
      ['remind me what is on my packing list', 'read_items(packing)'],
      ['which lists have I got', 'read_items()'],
    ],
  ],
  [
    'reminders',
    [
      ['remind me in 2 minutes to stretch', 'add_item(stretch|in 2 minutes)'],
      ['Remind me to ring Åse at 5', 'add_item(ring Åse|at 5)'],
      ['weekdays at 16:30, remind me to stand up', 'add_item(stand up|weekdays at 16:30)'],
      ['remind me tomorrow to ring Bo at half past five', 'add_item(ring Bo|tomorrow at half past five)'],
      ['remind me tomorrow to cancel the 7pm booking', 'add_item(cancel the 7pm booking|tomorrow)'],
      ['remind me tomorrow to book a table for Friday', 'add_item(book a table for Friday|tomorrow)'],
      ['remind me to ring Bo next tues at 3', 'add_item(ring Bo|next tues at 3)'],
      ['remind me to look at 3 flats', 'add_item(look at 3 flats|reminders)'],
      ['remind me at 8am and 8pm to take my pills', 'add_item(take my pills|at 8am and 8pm)'],
      [
        'remind me to check the weather and put the bins out',
        'add_item(check the weather and put the bins out|reminders)',
      ],
      ['set a reminder for 03/04 to pay the rent', 'add_item(pay the rent|03/04)'],
      ["don't let me forget the keys tonight", 'add_item(the keys|tonight)'],
      ['I have choir on Friday at 6, please remind me', 'add_item(choir|on Friday at 6)'],
      ['remind me in about ten minutes', 'add_item(reminder|in about ten minutes)'],
      [
        'remind me to water the fern every day except Sunday',
        'add_item(water the fern|every day except Sunday)',
      ],
      ['remind me every day for two weeks to stretch', 'add_item(stretch|every day for two weeks)'],
      ['remind me tomorrow to book a car for two weeks', 'add_item(book a car for two weeks|tomorrow)'],
      ['remind me in 1 hour 30 to check the oven', 'add_item(check the oven|in 1 hour 30)'],
      ['remind me to move the 3pm call to 4pm', 'add_item(move the 3pm call to 4pm|reminders)'],
      ['remind me tomorrow to move the call to 4pm', 'add_item(move the call to 4pm|tomorrow)'],
      ['remind me to move the car to the garage at 4pm', 'add_item(move the car to the garage|at 4pm)'],
      ['remind me tomorrow at 6p to eat', 'add_item(eat|tomorrow at 6p)'],
      ['remind me in 1/2 an hour to stir', 'add_item(stir|in 1/2 an hour)'],
      ['remind me after lunch to ring Bo', 'add_item(ring Bo|after lunch)'],
      ['remind me to stir in 5 mintues', 'add_item(stir|in 5 mintues)'],
      ['remind me to eat tomorrow at sixx', 'add_item(eat|tomorrow at sixx)'],
      ['remind me to eat at sevn pm with Bo', 'add_item(eat with Bo|at sevn pm)'],
      ['remind me to eat on wensday at 5pm', 'add_item(eat|at 5pm on wensday)'],
      ['remind me to eat tomorrw at 5pm', 'add_item(eat|at 5pm tomorrw)'],
      ['remind me to eat in ten minuts', 'add_item(eat|in ten minuts)'],
      ['remind me to eat in fiv minuts', 'add_item(eat|in fiv minuts)'],
      ['remind me to eat at eightish', 'add_item(eat|at eightish)'],
      ['remind me to eat at 6 pn', 'add_item(eat|at 6 pn)'],
      ['remind me to eat next wek', 'add_item(eat|next wek)'],
      ['I have choir tomorrow at sixx, remind me', 'add_item(choir|tomorrow at sixx)'],
      ['remind me tomorrow to meet Bo at Nino', 'add_item(meet Bo at Nino|tomorrow)'],
      ['remind me tomorrow to look at tent', 'add_item(look at tent|tomorrow)'],
      ['remind me tomorrow to buy 6 pk', 'add_item(buy 6 pk|tomorrow)'],
      ['remind me at 5pm to pull this weed', 'add_item(pull this weed|at 5pm)'],
      ['remind me at 5pm to buy a sundae', 'add_item(buy a sundae|at 5pm)'],
      ['remind me tomorrow to "eat at sixx"', 'add_item(eat at sixx|tomorrow)'],
      ['remind me to stir on Frday', 'add_item(stir|on Frday)'],
      ['remind me to eat at 6pp with Bo', 'add_item(eat with Bo|at 6pp)'],
      ['remind me at 8pm to take pills after dinner', 'add_item(take pills after dinner|at 8pm)'],
      ['a reminder at 7:26 with the content “Feed cat”', 'add_item(Feed cat|at 7:26)'],
      ['set a reminder for 5pm that says "ring Bo tomorrow"', 'add_item(ring Bo tomorrow|5pm)'],
      ['set a timer for 10 minutes', 'add_item(timer|in 10 minutes)'],
      ['start a 10-minute pasta timer', 'add_item(pasta timer|in 10 minute)'],
      ['wake me up at 6', 'add_item(wake up|at 6 in the morning)'],
      ['cancel the timer', 'remove_item(timer|reminders)'],
      ['cancel my dentist reminder', 'remove_item(dentist|reminders)'],
      ["what's on for today?", 'read_items()'],
      ['do I have anything tomorrow?', 'read_items()'],
      ['any reminders coming up?', 'read_items(reminders)'],
    ],
  ],
  [
    'weather and time',
    [
      ['weather today', 'forecast(today)'],
      ['will it snow in Paris, Texas this weekend?', 'forecast(Paris, Texas|this weekend)'],
      ['Tromsø weather from Monday to Wednesday', 'forecast(Tromsø|from Monday to Wednesday)'],
      [
        'five day forecast for Oslo and Bergen',
        'forecast(Oslo|next five days) forecast(Bergen|next five days)',
      ],
      ['should I pack gloves', 'forecast()'],
      ['what day is it tomorrow?', 'now(tomorrow)'],
      ['what was the date 3 days ago', 'now(3 days ago)'],
      ['got the time?', 'now()'],
      ["what's the weather in Oslo and the time in Lima", 'forecast(Oslo) now(Lima)'],
      ['what time is it in America/New_York right now', 'now(America/New_York)'],
    ],
  ],
])('%s', (_, cases) => {
  it.each(cases)('%s', (text, calls) => {
    expect(plan(text)).toBe(calls);
  });
});

it.each([
  'new reminder, thanks',
  'put that on my packing list',
  'empty the list',
  'add milk',
  "we're out of milk",
  'set a timer for 10',
  'set an alarm for 6',
  'cancel my reminder',
  'remove everything but tea from my shopping list',
  'remind me at 5 to ring Bo and at 6 to ring Al',
  'add tea but not jam to my list',
])('asks for what is missing in "%s"', (text) => {
  expect(plan(text)).toBe('ask');
});

it.each([
  "don't add figs to my shopping list",
  'should I add figs to my shopping list',
  'why did you put figs on my shopping list',
  'how do I remove figs from my shopping list',
  'if it rains, add boots to my packing list',
  'she said, add figs to my shopping list',
  'add figs to my shopping list if they are cheap',
  'add figs to my shopping list. Actually, no',
  'remind me to ring Bo at 5, never mind',
  'do not remind me to ring Bo',
  'you remind me of my aunt',
  'sunsets remind me to slow down',
  'remember to be polite',
  'how do I set a timer for 10 minutes',
  "don't set a timer for 10 minutes",
  'my 5 minute timer is broken',
  'the alarm at 7am woke me',
  'remind me of my locker number',
  'remind me how to poach an egg',
  'add this song to my running playlist',
  'put me on the waiting list',
  'take a look at my shopping list',
  'check figs on my shopping list',
  'remove my card from the account',
  'remove figs from my shopping list tomorrow',
  'remove figs from my shopping list and my packing list',
  'remove figs from my shopping list and keep socks on my packing list',
  "add figs to my shopping list and don't add socks to my packing list",
])('does not write for "%s"', (text) => {
  expect(plan(text)).not.toMatch(/add_|remove_|complete_|clear_/);
});

it.each([
  '',
  'hello',
  'book a table for two',
  'what time does the bakery open',
  'do I have time',
  'add 2 and 2',
  "we're out of time",
  'move figs to my shopping list',
  'what temperature do I roast a duck at',
  "I'm feeling under the weather",
  'give me a list of Norwegian rivers',
])('has no plan for "%s"', (text) => {
  expect(plan(text)).toBe('');
});

it('asks rather than plan a flood of calls', () => {
  const items = Array.from({ length: 21 }, (_, n) => `x${n}`).join(', ');
  expect(plan(`add ${items} to my shopping list`)).toBe('ask');
});

it.each(['add ', 'a', ' ', 'remind me at 5 and ', '.', 'please '])(
  'has no plan for 16,000 characters of "%s"',
  (piece) => {
    expect(plan(piece.repeat(16_000 / piece.length))).toBe('');
  },
);

it('gives only arguments that have text in them, whatever the words', () => {
  const vocabulary = `add put remove clear remind me to on from my the list shopping figs and , . ? at 5 tomorrow weather in time what's ( * $& "`;
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...vocabulary.split(' ')), { maxLength: 10 }), (words) => {
      for (const call of planLocally(words.join(' '))) {
        for (const value of Object.values(call.arguments)) expect(value).toMatch(/\S/);
      }
    }),
    { seed: 1, numRuns: 2000 },
  );
});
