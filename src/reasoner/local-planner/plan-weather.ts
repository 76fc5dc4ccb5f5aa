import type { SkillRequest } from '../../skills/skill';
import { call } from './local-call';
import { anyOf, pattern } from './phrasing';
import { placesIn } from './place-phrase';
import { timePhrases, withoutPhrases } from './time-phrases';

const SKY = anyOf(`
    rain(?:s|y|ing|fall)?, snow(?:s|y|ing|fall|storm)?, sunny, sunshine, cloudy, overcast, wind[sy]?,
    storm[sy]?, thunder(?:storms?)?, fog(?:gy)?, hail(?:ing)?, sleet(?:ing)?, drizzl(?:e|ing),
    humid(?:ity)?, showers, precipitation, frost, tornado(?:es)?, hurricanes?, blizzards?, uv, pouring,
    muggy, clouds?, breezy, lightning, flurries, heat ?wave, heat index, sunburn, climate`);
const FEEL = '(?:hot|cold|warm|cool|chilly|freezing|nice|clear|dry|wet|icy)(?:er)?';
const GEAR = anyOf(`
    umbrella, rain ?coat, coat, jacket, sweater, jumper, scarf, gloves, boots, hat, sun ?screen,
    sun ?glasses, shorts, sandals, sunblock, mittens, sweatshirt, hoodie, parka, galoshes, wellies,
    layers, (?:warm|winter|summer) clothes, rain gear`);
const ASKING = pattern`^(?:is|are|will|would|does|do|did|has|should|shall|am|any|can|could|chances?)\b|
  \b(?:what|whats|how|hows|when|tell|give|show|check|get|find|know|see|need|want|like|look up|search|inform|
  whether|is there|will there|do i|should i|read|open|(?:pull|bring) up|update|report|provide|display|
  describe|is it|will it|wonder(?:ing)?)\b`;

const NAMES_WEATHER = /\b(?:weather(?:man)?|forecasts?|meteorological|atmospheric conditions)\b/i;
const ABOUT_WEATHER = [
  pattern`\b(?:temperatures?|temp|(?:how many|what) degrees?(?= is| will| are| out)|
    the (?:highs?|lows?)(?: and (?:the )?lows?)?(?= for| in| be| going|$))\b`,
  pattern`\b(?:it|it'?s|there|chances?|probability|much|any|expect(?:ing|ed)?|get(?:ting)?|be|for|the|is|
    will|how)\b.{0,25}\b${SKY}\b`,
  pattern`\b(?:is it|will it|it (?:is|will)|it'?s|it going to|it gonna) (?:\w+ ){0,3}${FEEL}(?: or \w+)?
    (?: (?:out|outside|in|at|here|there|enough|day|now|right now|later|soon|than|this|where)\b|$)`,
  pattern`\bhow ${FEEL} (?:is it|will it|it is|it will|does it get|is|was it)\b(?! (?:the|a|my|should))`,
  pattern`\b(?:need|wear|bring|take|carry|pack|grab|put on) (?:\w+ ){0,4}${GEAR}s?\b|
    \b${GEAR} (?:day|be needed|needed|necessary)\b`,
  pattern`^what should i wear(?: outside)?$|\bbundle up\b|\b${FEEL} (?:out|outside)\b|
    ^is (?:it )?(?:going to be )?an? (?:${FEEL}|good) day\b`,
  pattern`^(?:is|will) (?:be |going to be )?${FEEL}$|\bhow ${FEEL} (?:is it |it is )?(?:going|gonna|will)\b`,
  pattern`\b(?:like|look|looking|doing|feel|is it|conditions) (?:outside|out there)\b|
    \bconditions (?:like )?in\b|\bit (?:going to |gonna )?freeze\b|\bsun (?:\w+ ){0,2}(?:shine|shining|out)\b`,
];
const SKY_ALONE = pattern`^(?:rain|snow|humidity|wind(?: speed)?|uv index|temp)(?: (?:in|for) .+)?$`;
/** The same words, about something else. */
const OTHER_TOPIC = pattern`^(?:set|turn|change|raise|lower|write|e-?mail|text)\b|
  \b(?:e-?mail|oven|bake[ds]?|baking|cook\w*|roast|grill|fry|boil\w*|chicken|steak|meat|pork|fridge|freezer|
  thermostat|
  heating|heater|a/?c|room|body|fever|engine|oil|cpu|water|coffee|tea|latte|sales|revenue|budget|stocks?|
  economic|market|song|^play|movie|
  spell|mean|define|definition|translate|(?:you|to) say|under the weather|delayed|traffic|road|order|buy|
  lights?(?! (?:or|jacket|coat|rain|snow)))\b`;
const SMALL_TALK = pattern`^(?:what (?:an? |lovely|nice|awful|terrible|great|beautiful)|
  i (?:love|hate|like)|(?:nice|lovely|great|awful|terrible) )|
  \b(?:is|was) (?:so |really )?(?:nice|lovely|great|awful|terrible|bad|good)\b`;
const MAX_WORDS_IN_A_FRAGMENT = 7;
/** Anything longer that mentions rain is more likely a story than a question. */
const MAX_WORDS_IN_A_QUESTION = 20;

export function planWeather(clause: string): SkillRequest[] | undefined {
  if (OTHER_TOPIC.test(clause) || SMALL_TALK.test(clause)) return undefined;
  const phrases = timePhrases(clause);
  const rest = withoutPhrases(clause, phrases);
  const words = rest.split(' ').length;
  if (words > MAX_WORDS_IN_A_QUESTION) return undefined;
  const wanted =
    NAMES_WEATHER.test(rest) || /\b(?:^|the |current |outside )temperature\b/i.test(rest)
      ? words <= MAX_WORDS_IN_A_FRAGMENT ||
        /\b(?:weather|forecast) (?:for|in) /i.test(rest) ||
        ASKING.test(rest)
      : SKY_ALONE.test(rest) || (ASKING.test(rest) && ABOUT_WEATHER.some((form) => form.test(rest)));
  if (!wanted) return undefined;

  const days = phrases
    .filter(({ hasDay }) => hasDay)
    .map(({ words }) => words)
    .slice(0, 2);
  const range = /\b(\w+)[ -]day (?=forecast|weather)|\b(?:the )?(week(?:end)?)(?:ly|'s)?\b/i.exec(rest);
  const when =
    days.join(' and ') || (range?.[1] ? `next ${range[1]} days` : range?.[2] && `this ${range[2]}`);
  const places = placesIn(range ? rest.replace(range[0], '') : rest);
  return places.map((location) => call('weather.forecast', { location, when }));
}
