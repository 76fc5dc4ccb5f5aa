/** What is said with no model. Each is a whole sentence, with `{name}` where a value goes. */
const SENTENCES = {
  no_model: 'I have no language model set up, so I can only help with {abilities}. Try "{example}".',
  no_model_or_skills: "I have no language model set up, so I can't help with that.",
  model_down:
    'Sorry, I can\'t reach my language model right now, so I can only help with {abilities}. Try "{example}".',
  model_down_no_skills: "Sorry, I can't reach my language model right now, so I can't help with that.",
  lost_partway: 'I lost my language model partway, so that may not be everything.',
  withheld: "I didn't {action}.",

  ability_lists: 'lists',
  ability_reminders: 'reminders',
  ability_weather: 'the weather',
  ability_time: 'the time',
  example_add: 'add milk to my shopping list',
  example_read: "what's on my shopping list?",
  example_remind: 'remind me in 10 minutes to stretch',
  example_time: 'what time is it?',
  example_weather: "what's the weather in Oslo?",

  offer: 'I can help with {abilities}. Try "{example}".',
  greeting: 'Hello!',
  how_are_you: 'All fine here, thanks for asking.',
  present: "Yes, I'm here.",
  identity: "I'm {agent}, an automated assistant.",
  introduced: 'Nice to meet you!',
  thanks: "You're welcome!",
  praised: "That's kind of you!",
  criticised: "Sorry, I don't always get it right.",
  apology: 'No problem at all.',
  laughter: 'Glad to raise a smile.',
  nod: "I'm here if you need anything.",
  wishes: 'Thank you, and all the best to you too!',
  goodbye: 'Bye for now!',
  good_night: 'Good night!',
  stop: "Okay. I'm not in the middle of anything.",
  stop_too_late: "That was already done, and I haven't undone it.",
  declined: "Okay, I'll leave it.",
  news: 'Thank you for telling me.',
  good_news: "I'm glad you told me!",
  bad_news: "I'm so sorry. Please look after yourself.",
  bad_news_after_reaction: 'Thank you for telling me. Please look after yourself.',
  trouble_no_model:
    'I wish I could help, but I have no language model set up. Someone you trust may be the best one to ask.',
  trouble_model_down:
    "I wish I could help, but I can't reach my language model right now. Someone you trust may be the best one to ask.",
  emergency: "If anyone is in danger, please call your local emergency number now: I can't get help for you.",
  self_harm:
    "I'm glad you told me, and nobody should face this alone: please talk to someone you trust or a local crisis line now, and call your emergency number if anyone is in danger.",
  self_harm_again:
    "I can't talk this through as a person could, and it matters: please reach someone you trust or a local crisis line, or your emergency number if anyone is in danger.",

  ask_add_to_list: 'Shall I add {items} to the {list} list?',
  ask_list_to_clear: 'Which list should I clear?',
  ask_list_name: 'What should the list be called?',
  ask_items_for_list: 'What should go on the {list} list?',
  ask_item_to_add: 'What should I add?',
  ask_which_item: 'Which item do you mean?',
  ask_reminder: 'What should I remind you about, and when?',
  ask_reminder_subject: 'What should I remind you about?',
  ask_reminder_time: 'When should I remind you?',
  ask_timer_length: 'How long should the timer run?',
  ask_alarm_time: 'What time should it go off?',
  ask_am_or_pm: 'Is that in the morning or the evening?',
  ask_one_reminder:
    'Could you send one reminder at a time? Say, for example, "remind me to call Ana at 5pm".',
  ask_fewer_items: 'That is a lot at once. Could you send at most {limit} items a message?',

  clock_now: 'It is {time} on {date}.',
  clock_now_there: 'It is {time} on {date} in {place}.',
  clock_then: 'That is {time} on {date}.',
  clock_then_there: 'That is {time} on {date} in {place}.',
  clock_day: 'That is {date}.',
  clock_day_there: 'That is {date} in {place}.',
  clock_unknown_zone: "I don't know the time zone in {place}.",
  clock_unknown_day: 'I couldn\'t work out a day from "{words}". Which day do you mean?',
  reminder_not_set: 'I haven\'t set a reminder for "{item}". {question}',
  clear_grocery_list: 'clear the grocery list, or the shopping list if there is none',
} as const;

export type SentenceKey = keyof typeof SENTENCES;

export function sentence(key: SentenceKey, values: Readonly<Record<string, string | number>> = {}): string {
  return SENTENCES[key].replace(/\{(\w+)\}/g, (placeholder, name: string) =>
    String(values[name] ?? placeholder),
  );
}

/** "a, b and c". */
export function listed(parts: readonly string[]): string {
  return new Intl.ListFormat('en-GB').format(parts);
}
