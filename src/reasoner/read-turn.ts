import { type Profile, sentencesOf } from '../agent/profile';
import { answerReaderOf } from '../authority/read-answer';
import { holdsObject } from '../llm/json';
import { FORGET } from '../skills/built-in/memory/memory-skills';
import { ASK_SKILL_ID, type SkillRequest } from '../skills/skill';
import type { Brief, HistoryCall, HistoryEntry } from './deliberation';
import { type Awaited, type LocalCall, inLanguage } from './local-planner/local-call';
import { type LastExchange, planAnswer } from './local-planner/plan-answer';
import { planLocally, tidy } from './local-planner/plan-locally';
import { type SmallTalk, smallTalkIn } from './local-planner/small-talk';

/** How many of the speaker's earlier messages are read again, to find what a question of ours is waiting for. */
const MAX_EARLIER_MESSAGES = 6;
const ADD = 'reminders.add_item';
const NEWS: readonly (SmallTalk | undefined)[] = ['good_news', 'bad_news'];

export interface Message {
  readonly text: string;
  /** Its place in the turn. */
  readonly index: number;
  readonly requests: readonly LocalCall[];
  /** Set only if it makes no request. */
  readonly talk: SmallTalk | undefined;
  /** A control word, a courtesy or a "yes". With no requests, it neither asks for nor corrects anything. */
  readonly inert: boolean;
  readonly before: LastExchange;
}

type Exchange = Extract<HistoryEntry, { kind: 'message' }> & {
  /** The last call made before the next message. */
  call?: HistoryCall | undefined;
};

/** Plans each of a turn's messages, given the one before. An open question is found by replaying the history. */
export function readTurn(brief: Brief, profile: Profile): Message[] {
  const all = exchangesOf(brief);
  const current = all.filter(({ turnId }) => turnId === brief.turnId);
  const earlier = all.filter(({ turnId }) => turnId !== brief.turnId);
  const own = earlier.filter(({ name }) => name === current[0]?.name).slice(-MAX_EARLIER_MESSAGES);

  let context: LastExchange = {};
  for (const [at, { text, call, turnId, cancelled }] of own.entries()) {
    const message = read(text, context, brief.language, profile);
    const unfinished = own[at + 1]?.turnId === turnId;
    context = cancelled || !(call ?? unfinished) ? {} : after(message, call);
  }
  // Anyone in a group may ask "and tomorrow?" of a forecast.
  const latest = earlier.at(-1);
  const forecast = latest !== own.at(-1) && latest?.call && requestOf(latest.call);
  if (forecast && forecast.skillId === 'weather.forecast' && !context.awaited) context = { last: forecast };

  return brief.situation.request.map((text, index) => {
    const message = { ...read(text, context, brief.language, profile), index };
    context = after(message, current[index]?.call);
    return message;
  });
}

type ReadMessage = Omit<Message, 'index'>;

function read(text: string, before: LastExchange, language: string, profile: Profile): ReadMessage {
  const { reader, settings } = profile;
  const agentName = settings.agent.name;
  const reading = reader.read(text, language);
  const answer = answerReaderOf(profile).read(text, language);
  const courtesy = reader.isCourtesy(text, language);
  const unnamed = reading.named ? text.toLowerCase().replace(agentName.toLowerCase(), ' ') : text;
  const talk = smallTalkIn(unnamed, { reading, answer, courtesy });
  const inert =
    reading.control !== 'message' || ['thanks', 'greeting'].includes(reading.tone) || answer === 'yes';

  const words = tidy(text, agentName);
  // "Mum's funeral" can be what a reminder is about, and "🍌" an item.
  const fragment = NEWS.includes(talk)
    ? !/^(?:i|we|my|our|he|she|they)\b/i.test(words)
    : talk === 'news' && /^the /i.test(words);
  const thing = talk === 'nod' && !inert && words !== '' && !/[\p{L}\p{N}]/u.test(words);
  const social = talk !== undefined && !fragment && !thing;
  const planned = planLocally(text, { agentName, lastList: listOf(before) });
  const seen = before.awaited?.unasked ? 'other' : answer;
  const answered = mayBeAnswer(planned, before)
    ? planAnswer(before, { text: words, answer: seen, social })
    : [];
  const sentences = sentencesOf(profile, language);
  const requests = (answered.length > 0 ? answered : planned).map((request) =>
    inLanguage(request, sentences),
  );
  return { text, requests, before, inert, talk: requests.length > 0 ? undefined : talk };
}

/** Some answers are requests too: "the packing list" to "which list?", or "buy milk" to "what about?". */
function mayBeAnswer([first, ...more]: readonly LocalCall[], { awaited, last }: LastExchange): boolean {
  if (!first) return true;
  if (more.length > 0) return false;
  if (first.skillId === 'reminders.read_items')
    return awaited?.missing === 'list' || awaited?.missing === 'name';
  return (
    first.awaits?.missing === 'list' &&
    first.awaits.calls[0]?.skillId === ADD &&
    (awaited?.calls[0] ?? last)?.skillId === ADD
  );
}

/** What the next message may answer or follow up. @param call the last one that this message led to. */
function after({ requests, before, inert }: ReadMessage, call: HistoryCall | undefined): LastExchange {
  const planned = requests.at(-1);
  if (!call) {
    if (!planned) return inert ? before : {};
    return planned.awaits ? { awaited: { ...planned.awaits, unasked: true } } : { last: planned };
  }
  const request = requestOf(call);
  if (!request || call.unrun) return {};
  if (request.skillId === ASK_SKILL_ID) {
    const ours = planned?.arguments.question === request.arguments.question;
    return ours ? { awaited: planned?.awaits } : {};
  }
  if (call.result.status === 'success') return { last: request };
  const choices: unknown = call.result.details?.choices;
  if (request.skillId === FORGET && Array.isArray(choices)) {
    const calls = choices.map((fact) => ({ skillId: FORGET, arguments: { fact: String(fact) } }));
    return { awaited: { missing: 'fact', calls } };
  }
  const missing = missingFrom(request, call);
  return missing ? { awaited: { missing, calls: [request] } } : {};
}

/** What a skill that failed has asked for. */
function missingFrom({ skillId }: SkillRequest, { result }: HistoryCall): Awaited['missing'] | undefined {
  if (skillId === 'weather.forecast' || skillId === 'clock.now')
    return result.summary.includes('?') ? 'location' : undefined;
  if (!skillId.startsWith('reminders.')) return undefined;
  return (['when', 'item'] as const).find((missing) => missing === result.details?.missing);
}

function listOf({ last }: LastExchange): string | undefined {
  const list = last?.skillId.startsWith('reminders.') ? last.arguments.list : undefined;
  if (typeof list !== 'string' || list === 'reminders') return undefined;
  return /^grocer/.test(list) ? 'grocery' : list;
}

function requestOf({ wire }: HistoryCall): SkillRequest | undefined {
  if (!holdsObject(wire.arguments)) return undefined;
  return { skillId: wire.toolId, arguments: JSON.parse(wire.arguments) as SkillRequest['arguments'] };
}

function exchangesOf({ history }: Brief): Exchange[] {
  const exchanges: Exchange[] = [];
  for (const entry of history) {
    const { turnId } = entry;
    if (turnId === null) continue;
    if (entry.kind === 'message') exchanges.push({ ...entry });
    if (entry.kind !== 'calls') continue;
    const exchange = exchanges.findLast((each) => each.turnId === turnId);
    if (exchange) exchange.call = entry.calls.at(-1);
  }
  return exchanges;
}
