const SENTENCES = {
  describe_remember: 'remember "{fact}"',
  describe_forget: 'forget "{fact}"',
  describe_recall: 'look up what I remember about you',
  remembered: 'I\'ll remember that: "{fact}".',
  already_remembered: 'I already remember that: "{fact}".',
  remember_what: 'What should I remember?',
  fact_too_long: "I haven't remembered that: it is over {limit} characters. Could you say it more briefly?",
  memory_full:
    'I couldn\'t remember "{fact}": my memory for you is full, with {limit} facts. Ask me to forget one first.',
  forgotten: 'I\'ve forgotten that: "{fact}".',
  forgotten_all: "I've forgotten all that I remembered about you here.",
  forget_what: 'What should I forget?',
  forget_not_found: 'I don\'t remember anything like "{fact}" here, so I\'ve forgotten nothing.',
  forget_which: "I haven't forgotten anything yet. Do you mean {choices}?",
  recalled: "Here's what I remember about you: {facts}.",
  recalled_nothing: "I don't remember anything about you here.",
  quoted_fact: '"{fact}"',
  either_fact: '{first} or {second}',
  another_fact: 'another',
} as const;

export function sentence(
  key: keyof typeof SENTENCES,
  values: Readonly<Record<string, string | number>> = {},
): string {
  return SENTENCES[key].replace(/\{(\w+)\}/g, (whole, name: string) => String(values[name] ?? whole));
}
