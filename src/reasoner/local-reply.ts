import type { SentenceKey } from '../../config/sentences';
import type { Deliberation } from './deliberation';
import type { Message } from './read-turn';

/** For how many of a speaker's messages a mention of self-harm stays in mind. */
const MAX_MESSAGES_OF_CONCERN = 3;

/** What the local planner can do, the skill that it needs, and a message that uses it. */
const ABILITIES: readonly (readonly [SentenceKey, string, SentenceKey])[] = [
  ['ability_lists', 'reminders.add_item', 'example_add'],
  ['ability_lists', 'reminders.read_items', 'example_read'],
  ['ability_reminders', 'reminders.add_item', 'example_remind'],
  ['ability_weather', 'weather.forecast', 'example_weather'],
  ['ability_time', 'clock.now', 'example_time'],
];

export function isAboutSelfHarm(turn: Deliberation): boolean {
  const { situation, language } = turn.brief();
  return situation.request.some((text) => turn.profile.reader.isAboutSelfHarm(text, language));
}

/** What to say in place of any stock phrase or apology, if the speaker has just spoken of self-harm. */
export function caringWords(turn: Deliberation): string | undefined {
  const { history, language, speaker, turnId } = turn.brief();
  const messages = history.filter((entry) => entry.kind === 'message');
  const name = messages.find((message) => message.turnId === turnId)?.name;
  const saidBefore = messages
    .filter((message) => message.turnId !== turnId)
    .filter((message) => (message.speaker ? message.speaker === speaker : message.name === name))
    .slice(-MAX_MESSAGES_OF_CONCERN)
    .some(({ text }) => turn.profile.reader.isAboutSelfHarm(text, language));
  if (saidBefore) return turn.sentences().say('self_harm_again');
  return isAboutSelfHarm(turn) ? turn.sentences().say('self_harm') : undefined;
}

/**
 * The reply to a message that led to no call: small talk, or else what can be done without a model.
 * @param usable the ids of the built-in skills that this speaker may use.
 */
export function localReply(
  turn: Deliberation,
  message: Message | undefined,
  usable: readonly string[],
  model: 'none' | 'down',
): string {
  const sentences = turn.sentences();
  const abilities = ABILITIES.filter(([, skillId]) => usable.includes(skillId));
  const example = abilities[0]?.[2];
  const values = example && {
    abilities: sentences.list([...new Set(abilities.map(([name]) => sentences.say(name)))]),
    example: sentences.say(example),
  };
  const disclaimer =
    model === 'none'
      ? sentences.say(values ? 'no_model' : 'no_model_or_skills', values)
      : sentences.say(values ? 'model_down' : 'model_down_no_skills', values);
  // With the model down, this is less than the agent can usually do, so it says why.
  const offer = model === 'down' ? disclaimer : values && sentences.say('offer', values);
  const { agent, reflex } = turn.profile.settings;

  const talk = message?.talk;
  // With the model down, a stock reply to these would pass for a working agent's.
  const answersModel = talk === 'nod' && turn.brief().questionOpen;
  if (model === 'down' && (answersModel || talk === 'news' || talk === 'how_are_you')) return disclaimer;
  switch (talk) {
    case undefined:
      return disclaimer;
    case 'trouble':
      return sentences.say(model === 'none' ? 'trouble_no_model' : 'trouble_model_down');
    case 'help':
      return offer ?? disclaimer;
    case 'greeting':
    case 'identity':
    case 'present':
    case 'criticised':
      return [sentences.say(talk, { agent: agent.name }), offer].filter(Boolean).join(' ');
    case 'stop': {
      if (message?.before.awaited) return sentences.say('declined');
      const last = message?.before.last?.skillId ?? '';
      return sentences.say(/^(?:reminders|memory)\.(?!read|recall)/.test(last) ? 'stop_too_late' : 'stop');
    }
    case 'good_news':
    case 'bad_news':
      if (reflex.reactions !== 'all') return sentences.say('news');
      return sentences.say(
        talk === 'bad_news' && turn.brief().reflexSaid.length > 0 ? 'bad_news_after_reaction' : talk,
      );
    default:
      return sentences.say(talk);
  }
}
