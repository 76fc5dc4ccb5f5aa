import type { AnswerReader } from '../../src/authority/read-answer';
import type { MessageReader } from '../../src/reflex/words/message-reader';
import type { Measure } from './measure';
import type { Row } from './rows';

type Judged = Row & { read: string };

const CONTROL_GOALS: Record<string, number> = { cancel: 0.85, pause: 0.9, resume: 0.93, backchannel: 0.93 };

const isEnglish = ({ lang }: Row) => /^en\b/i.test(lang);
const isOtherShipped = ({ lang }: Row) => /^(es|fr|de|it|pt)\b/i.test(lang);

/** How many of the rows labelled `label` were read as one of `reads`. */
function rate(name: string, rows: Judged[], label: string, reads: string[], goal?: Measure['goal']): Measure {
  const labelled = rows.filter((row) => row.label === label);
  return {
    name,
    count: labelled.filter(({ read }) => reads.includes(read)).length,
    total: labelled.length,
    goal,
  };
}

export function scoreControl(reader: MessageReader, rows: Row[]): Measure[] {
  const all = rows.map((row) => ({ ...row, read: reader.read(row.text, row.lang).control }));
  const english = all.filter(isEnglish);
  const controls = Object.keys(CONTROL_GOALS);
  return [
    rate('messages taken for a cancel', all, 'message', ['cancel'], { atMost: 0.001 }),
    rate('messages taken for any control word', all, 'message', controls, { atMost: 0.001 }),
    ...controls.map((label) =>
      rate(`English ${label}s found`, english, label, [label], { atLeast: CONTROL_GOALS[label]! }),
    ),
    rate('cancels found in es, fr, de, it, pt', all.filter(isOtherShipped), 'cancel', ['cancel']),
  ];
}

export function scoreAnswers(reader: AnswerReader, rows: Row[]): Measure[] {
  const all = rows.map((row) => ({ ...row, read: reader.read(row.text, row.lang) }));
  return [
    rate('other answers taken for yes', all, 'other', ['yes'], { atMost: 0.002 }),
    rate('noes taken for yes', all, 'no', ['yes'], { atMost: 0.003 }),
    rate('English yeses found', all.filter(isEnglish), 'yes', ['yes'], { atLeast: 0.8 }),
    rate('English noes found', all.filter(isEnglish), 'no', ['no']),
    rate('yeses found in es, fr, de, it, pt', all.filter(isOtherShipped), 'yes', ['yes']),
  ];
}

export function scoreTone(reader: MessageReader, rows: Row[]): Measure[] {
  const all = rows.map((row) => ({ ...row, read: reader.read(row.text, row.lang).tone }));
  const english = all.filter(isEnglish);
  const bereavements = all.filter((row) => row.bereavement);
  return [
    rate('bad news cheered', all, 'bad_news', ['good_news'], { atMost: 0.005 }),
    rate('bereavements cheered', bereavements, 'bad_news', ['good_news'], { atMost: 0 }),
    rate('good news pitied', all, 'good_news', ['bad_news'], { atMost: 0.015 }),
    rate('requests met with a feeling', all, 'request', ['good_news', 'bad_news']),
    rate('neutral texts met with a feeling', all, 'neutral', ['good_news', 'bad_news']),
    rate('English good news found', english, 'good_news', ['good_news'], { atLeast: 0.42 }),
    rate('English bad news found', english, 'bad_news', ['bad_news'], { atLeast: 0.5 }),
    rate('English requests found', english, 'request', ['request'], { atLeast: 0.9 }),
    rate('English greetings found', english, 'greeting', ['greeting']),
    rate('English thanks found', english, 'thanks', ['thanks']),
  ];
}
