import type { Answer } from '../../authority/read-answer';
import type { Reading } from '../../reflex/reading';
import { withoutEmoji } from './emoji';
import { anyOf, pattern } from './phrasing';

const MAX_SMALL_TALK_CHARS = 160;
const YOU = '(?:you|u|ya)';
const YOU_ARE =
  "(?:you'?re|you are|ur|that'?s|that was|that is|this is)(?: so| very| really| pretty| the| an?)*";

/** Where a message has several, the earliest here is answered. */
const PHRASES = [
  [
    'help',
    `what (?:\\w+ ){0,4}(?:can|do|could) ${YOU} (?:\\w+ly )?(?:do|help(?: me)? with|offer|understand)(?: for me)?,
    what(?: else)? ${YOU} can do, can ${YOU} do anything(?: else)?, what (?:else )?can i (?:ask|say|do)(?: ${YOU}| here)?,
    how (?:can|do) ${YOU} help(?: me)?, (?:can|could) ${YOU} help(?: me)?(?: with something)?, (?:i need (?:some )?)?help(?: me)?,
    how (?:does (?:this|it)(?: thing)?|do ${YOU}) work, how do i (?:use (?:this|${YOU})|start|get started),
    what are (?:${YOU} (?:for|good at|able to do|capable of)|your (?:skills|features|capabilities|commands)),
    (?:tell|show) me what ${YOU} can do, (?:i have|can i ask(?: ${YOU})?) (?:a question|something), what(?:'?s| is) this(?: app| bot| thing)? for, how (?:do|can) i (?:set|add|make|create|start|see|delete|remove|cancel|clear) (?:\\w+ ){0,4}(?:timer|reminder|alarm|list)s?,
    (?:can|do|could) ${YOU} (?:also )?(?:set|do|make|keep|handle|manage|remember|support) (?:(?:shopping |to do )?lists|reminders|timers|alarms|things|stuff),
    (?:do|can) ${YOU} (?:speak|understand) (?:english|spanish|french|german|italian|portuguese|other languages),
    what languages do ${YOU} (?:speak|know|understand), let'?s (?:try|test|see|start|begin|go|get started)(?: this| it)?(?: out)?,
    commands, menu, options, start,
    (?:now )?what now, now what, i'?m (?:new(?: here)?|bored|confused|lost), i don'?t (?:understand|get it), huh, what$`,
  ],
  [
    'identity',
    `(?:who|what) (?:are|r) ${YOU}, who(?:'?s| is) (?:this|there), what(?:'?s| is) (?:this|your name), who am i (?:talking|speaking) (?:to|with),
    (?:are|r) ${YOU} (?:an? )?(?:real )?(?:robot|bot|chatbot|human|person|ai|machine|real|alive)(?: or (?:an? )?\\w+)?,
    (?:are|r) ${YOU} (?:chat ?gpt|gpt|claude|siri|alexa|gemini|an? (?:llm|assistant|computer|program|language model)),
    who (?:made|built|created) ${YOU}, how old are ${YOU}, where (?:are ${YOU}(?: from)?|do ${YOU} live), do ${YOU} have a name, tell me about yourself, introduce yourself, what (?:should|do) i call ${YOU}`,
  ],
  [
    'how_are_you',
    `how(?: are|'?re| r) (?:${YOU}|things)(?: doing| feeling)?, how(?:'?s| is| was| has) (?:it|things|your (?:day|week|weekend|morning|evening)|life|everything)(?: been| going)*,
    how (?:have )?${YOU} (?:been|doing), what'?s (?:up|new), wh?ass?up, sup, (?:are )?${YOU} (?:ok|okay|alright|well),
    (?:how )?did ${YOU} sleep(?: well)?, (?:and|how about|what about) ${YOU}, what are ${YOU} (?:doing|up to)`,
  ],
  [
    'present',
    `(?:are |r )?${YOU} (?:still )?(?:there|here|awake|working|listening|online), is (?:this|it)(?: thing)? (?:on|working),
    (?:is )?any(?:one|body) (?:there|here|home), can ${YOU} hear me, does (?:this|it) work, (?:just )?test(?:ing)?(?: \\d+)*, ping`,
  ],
  [
    'wishes',
    '(?:happy|merry) (?:new year|christmas|xmas|holidays|easter|eid|diwali|hanukkah|halloween|thanksgiving|\\w+day|\\S+ day), good luck, congrat(?:s|ulations)',
  ],
  [
    'good_night',
    "good ?night, night(?:y? night)?, sleep well, sweet dreams, gn, (?:i'?m )?(?:off|going|heading) to (?:bed|sleep)",
  ],
  [
    'goodbye',
    `(?:good ?)?bye(?: for now)?, see ${YOU}(?: later| soon| tomorrow| tonight| in (?:the morning|a bit)| next \\w+)?, cya, (?:talk|speak|catch)(?: to)?(?: ${YOU})? (?:later|soon|tomorrow),
    ttyl, brb, take care, (?:i )?(?:gotta|have to|got to) (?:go|run), have a (?:good|nice|great|lovely) \\w+,
    that'?s (?:all|it)(?: for now)?, that(?:'?ll| will) be all, nothing else, exit, quit`,
  ],
  [
    'introduced',
    "(?:my name(?:'?s| is)|call me) (?!an? |at |in |back|later|tom)\\S+(?: [^\\s]+$)?, (?:nice|good|pleased) to meet you",
  ],
  [
    'criticised',
    `${YOU_ARE} (?:useless|stupid|dumb|wrong|rubbish|annoying|terrible|broken|not (?:very )?(?:helpful|right|smart)|no help),
    (?:${YOU}|this) sucks?, (?:that'?s )?not what i (?:meant|asked(?: for)?|said|wanted), (?:that|it) didn'?t work, wrong`,
  ],
  [
    'thanks',
    `(?:many )?thanks?(?: ${YOU})?(?: (?:so|very) much| a (?:lot|bunch|million)| anyway| again)?(?: for (?:that|everything|(?:the|your) help|helping(?: me)?|the reminder|reminding me))?,
    thx, ty, tysm, ta, cheers, (?:much |i )?appreciated?(?: it| that)?`,
  ],
  [
    'praised',
    `${YOU_ARE} (?:great|awesome|amazing|best|helpful|smart|clever|brilliant|star|lifesaver|sweet|kind|funny),
    (?:good|great|nice) (?:job|work|bot), well done, (?:i )?(?:love|like) (?:${YOU}|it|this)`,
  ],
  [
    'apology',
    "(?:i'?m )?(?:so )?sorry(?: about that)?, my (?:bad|mistake), w?h?oops, wrong (?:chat|number|person), apologies",
  ],
  [
    'greeting',
    'h+i+, he+y+a?, hel+o+, hiya, howdy, yo, greetings, (?:good )?(?:morning|afternoon|evening), good day',
  ],
  ['laughter', 'lo+l, lmao, rofl, a?(?:ha|he){2,9}h?, ha'],
  [
    'nod',
    `ok(?:ay)?, kk?, cool, nice, great, good, perfect, awesome, fine, alright, sure, wow, got it, i see, sounds good,
    interesting, fair enough, (?:that|it) work(?:s|ed), (?:that )?makes sense, no (?:worries|problem), hm+, not (?:bad|much), nothing(?: much)?,
    i'?m (?:fine|good|ok|okay|well), (?:i )?don'?t know, idk, dunno`,
  ],
] as const;
const FILLER = anyOf(
  'oh, ah, um+, so, well, and, please, there, again, too, to you, then, today, now, mate, buddy, friend, everyone, very, really',
);

export type SmallTalk =
  | (typeof PHRASES)[number][0]
  | 'stop'
  | 'declined'
  | 'good_news'
  | 'bad_news'
  | 'news'
  | 'trouble'
  | 'emergency';

const MATCHERS = [...PHRASES, [undefined, FILLER] as const].map(
  ([kind, phrases]) => [kind, pattern`^${anyOf(phrases)}(?: |$)`] as const,
);
const ASKS = pattern`\?|\b(?:(?:can|could|would|will) you|please|tell me|help me|(?:i|we)(?:'?d| would) like|
  (?:i|we) (?:need|want|wonder)|wondering|question|looking for|trying to|what should|how (?:do|can))\b`;
const ABOUT_THEMSELVES = pattern`^(?:i|i'?m|i'?ve|we|we'?re|we'?ve|it'?s|it is|today (?:is|was)|just \w+ed|feeling)\b|
  ^(?:(?:what|such) an? |another )?(?:long|busy|rough|slow|crazy|quiet|lazy|lovely|beautiful) (?:day|week|night|morning)\b|
  ^(?:just got|back (?:from|home|at)|on my way|off to|heading (?:out|home|to))\b|
  ^the (?:\S+ ){1,2}(?:is|are|was|were) \S|
  ^(?:my|our) .{1,40}(?:\b(?:is|are|was|were|has|have|had|got)|'s|ed)\b`;
const EMERGENCY = pattern`\b(?:can'?t breathe|(?:not|isn'?t|stopped) breathing|heart attack|having a stroke|chest pains?|choking|
  unconscious|(?:is|'s) on fire|breaking in(?:to)?|in danger|(?:call|need|get) (?:an ambulance|the police|911|999|112)|
  (?:this is|it'?s|have) an emergency|^emergency)\b`;
const GIVES_A_NAME = /\b(?:[Ii](?:['’]?m| am)|[Tt]his is) \p{Lu}\p{Ll}+/u;
const SAD = /[😢😭😞😔😟🙁☹😿💔😩😫😥]|:'?-?\(/u;
const LAUGHS = /[😂🤣😆😹]/u;

export interface Heard {
  readonly reading: Reading;
  readonly answer: Answer;
  /** Every word is part of a greeting or thanks, in the speaker's language. */
  readonly courtesy: boolean;
}

/** What kind of small talk a message is, if it asks for nothing. The agent's name has been taken out of `text`. */
export function smallTalkIn(text: string, { reading, answer, courtesy }: Heard): SmallTalk | undefined {
  const { control, tone } = reading;
  const words = wordsIn(text);
  if (EMERGENCY.test(words) && !/\b(?:died|had|was|passed)\b/.test(words)) return 'emergency';
  if (control === 'cancel') return 'stop';
  if (words === '') {
    if (SAD.test(text)) return 'bad_news';
    if (text.includes('👎')) return 'criticised';
    if (LAUGHS.test(text)) return 'laughter';
    return text.includes('?') ? 'help' : text.includes('👋') || reading.named ? 'greeting' : 'nod';
  }
  const phrase = phraseIn(words);
  if (phrase) return phrase === 'nod' && SAD.test(text) ? 'bad_news' : phrase;
  // "Hola" greets, and "¿hola?" asks whether anyone is there.
  if (reading.presence && (!courtesy || text.includes('?'))) return 'present';
  if (answer === 'no') return 'declined';
  if (courtesy) return tone === 'thanks' ? 'thanks' : 'greeting';
  if (control !== 'message' || answer === 'yes') return 'nod';
  if (tone === 'request' || ASKS.test(text)) return tone === 'bad_news' ? 'trouble' : undefined;
  if (tone === 'good_news' || tone === 'bad_news' || tone === 'thanks') return tone;
  const unnamed = text.replace(GIVES_A_NAME, ' ');
  if (unnamed !== text && phraseIn(wordsIn(`hello ${unnamed}`))) return 'introduced';
  return ABOUT_THEMSELVES.test(words) ? 'news' : (withRemark(words) ?? addressed(words));
}

function wordsIn(text: string): string {
  return withoutEmoji(text)
    .toLowerCase()
    .replace(/[‘’]/g, "'")
    .replace(/[^\p{L}\p{N}']+/gu, ' ')
    .trim();
}

/** A courtesy, and then a remark about themselves: "sorry, I was away". */
function withRemark(words: string): SmallTalk | undefined {
  if (words.length > MAX_SMALL_TALK_CHARS) return undefined;
  for (const { index } of words.matchAll(/ /g)) {
    const kind = ABOUT_THEMSELVES.test(words.slice(index + 1)) ? phraseIn(words.slice(0, index)) : undefined;
    if (kind === 'greeting') return 'news';
    if (kind && ['apology', 'thanks', 'goodbye', 'good_night'].includes(kind)) return kind;
  }
  return undefined;
}

/** One last word after a greeting, thanks or goodbye is taken for a name: "see you later, alligator". */
function addressed(words: string): SmallTalk | undefined {
  const kind = phraseIn(words.replace(/ \S+$/, ''));
  return kind && ['greeting', 'thanks', 'goodbye', 'good_night'].includes(kind) ? kind : undefined;
}

/** Every word has to be part of a phrase: "hi, write me a poem" is no greeting. */
function phraseIn(words: string): SmallTalk | undefined {
  if (words.length > MAX_SMALL_TALK_CHARS) return undefined;
  const found = new Set<SmallTalk | undefined>();
  for (let rest = words; rest !== '';) {
    const [longest] = MATCHERS.map(([kind, form]) => ({
      kind,
      length: form.exec(rest)?.[0].length ?? 0,
    })).sort((a, b) => b.length - a.length);
    if (!longest?.length) return undefined;
    found.add(longest.kind);
    rest = rest.slice(longest.length);
  }
  return PHRASES.find(([kind]) => found.has(kind))?.[0];
}
