import { replaces } from '../../src/reasoner/local-planner/follow-up';
import { type ModelRequest, say } from '../support/scripted-model';
import { messagesOf, resultsOf } from './prompt';

const FIRST_WORD_MS = 1400;
const NEXT_WORD_MS = 150;

const READS = /^(?:weather|clock)\.|read_items$/;

const LINES: [RegExp, string[]][] = [
  [
    /\bhow\b.*\bwork|\bstory\b/i,
    [
      'I run at two speeds. Say "hold on" at any point, and I will wait.',
      'My reflex lane reacts at once, with no model. It can hold or stop me, but it can never use a tool.',
      'My deliberative lane is the slow one. It plans, asks for a grant, runs skills and words the answer.',
      'So you are never left in silence, stop means stop, and nothing happens off the record.',
    ],
  ],
  [
    /\bgot the job\b/i,
    [
      'You earned it.',
      'That first reaction came from the reflex lane, seconds before this script had a word out.',
    ],
  ],
  [/^(?:hi|hello|hey)\b/i, ['Hello! Ask me for something, then interrupt me.']],
  [/\bthank/i, ['Any time.']],
];

const NO_LINE = [
  "I'm only a script, and I have no line for that.",
  'Try the weather in Oslo, Paris or Wellington, a shopping list, a reminder, or booking a table.',
];

/** Reads out the skills' summaries, or a set line, a word at a time. */
export function answer(request: ModelRequest) {
  const summaries = wantedResults(request).map(({ summary }) => summary);
  const lines = messagesOf(request).flatMap((text) => LINES.find(([cue]) => cue.test(text))?.[1] ?? []);
  const bubbles = summaries.length + lines.length > 0 ? [...summaries, ...lines] : NO_LINE;
  const words = bubbles.join('\n\n').split(/(?<=\s)(?=\S)/);
  return say(words.flatMap((word) => [word, NEXT_WORD_MS])).after(FIRST_WORD_MS);
}

/** A look-up that the next message corrected is not read out. What was changed still is. */
function wantedResults(request: ModelRequest) {
  const messages = messagesOf(request);
  return resultsOf(request).flatMap((results, index) =>
    results.filter(({ skillId }) => !(READS.test(skillId) && replaces(messages[index + 1] ?? ''))),
  );
}
