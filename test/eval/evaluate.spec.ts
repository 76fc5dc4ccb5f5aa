import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { loadPacks } from '../../config/packs';
import { parseSettings } from '../../config/settings';
import { AnswerReader } from '../../src/authority/read-answer';
import { evaluate, meetsGoal } from './evaluate';
import { fit } from './fit';
import { isHeldOut } from './measure';
import { LABELS, readRows } from './rows';

const defaults = parseSettings({});

describe('the model-labelled sentences', () => {
  const everyday = join(__dirname, 'everyday');
  const { reader, scores } = evaluate(everyday, defaults, false);

  it('have every control word and answer read as labelled', () => {
    const answers = new AnswerReader(loadPacks(), 'twospeed');
    const controls = readRows(join(everyday, 'control.jsonl'), LABELS.control).rows;
    const replies = readRows(join(everyday, 'confirm.jsonl'), LABELS.confirm).rows;
    expect(scores.map(({ rows, problems }) => [rows > 100, problems])).toEqual(Array(3).fill([true, []]));
    expect(controls.filter(({ text, lang, label }) => reader.read(text, lang).control !== label)).toEqual([]);
    expect(replies.filter(({ text, lang, label }) => answers.read(text, lang) !== label)).toEqual([]);
  });

  it('meet every goal', () => {
    const measures = scores.flatMap((score) => score.measures);
    expect(measures.map(({ name }) => name)).toContain('bereavements cheered');
    expect(measures.filter((measure) => !meetsGoal(measure))).toEqual([]);
  });

  it('have good days found, and spoilt ones not cheered, when no feeling is named', () => {
    const { measures } = evaluate(join(everyday, 'days'), defaults, false).scores[0]!;
    const names = ['bad news cheered', 'bereavements cheered', 'good news pitied', 'English good news found'];
    const met = measures.filter(meetsGoal).map(({ name }) => name);
    expect(met).toEqual(expect.arrayContaining(names));
  });
});

describe("an admin's own files", () => {
  let directory: string;
  beforeEach(() => (directory = mkdtempSync(join(tmpdir(), 'eval-'))));
  afterEach(() => rmSync(directory, { recursive: true }));

  const write = (name: string, content: string | Buffer) => writeFileSync(join(directory, name), content);
  const row = (text: string, label: string) => JSON.stringify({ text, label });
  const score = (env = {}, heldOutOnly = false) =>
    evaluate(directory, parseSettings(env), heldOutOnly).scores;
  const cancels = (env = {}) => score(env)[0]!.measures.find(({ name }) => name === 'English cancels found')!;

  it('are scored around bad lines, each named by file and line', () => {
    const lines = [
      row('stop', 'cancel'),
      '',
      '{oops',
      row('hi', 'Cancel'),
      '[]',
      '{"label":"cancel"}',
      row('moo', 'cancel'),
    ];
    write('control.jsonl', `\uFEFF${lines.join('\r\n')}\r\n`);
    expect(score().map(({ problems }) => problems)).toEqual([
      [
        expect.stringMatching(/control\.jsonl:3: is not a JSON object/),
        expect.stringMatching(/:4: has the label "Cancel"; use message,/),
        expect.stringMatching(/:5: is not a JSON object/),
        expect.stringMatching(/:6: has no "text"/),
      ],
    ]);
    expect(cancels()).toMatchObject({ count: 1, total: 2 });
    expect(meetsGoal(cancels())).toBe(false);
  });

  it('may be UTF-16', () => {
    write('control.jsonl', Buffer.from(`\uFEFF${row('stop', 'cancel')}`, 'utf16le'));
    expect(cancels().count).toBe(1);
  });

  it('are reported if they cannot be read, or give a time that is none', () => {
    mkdirSync(join(directory, 'tone.jsonl'));
    write('when.jsonl', JSON.stringify({ phrase: 'at 5', reference: 'noon', expected: '2027-01-01' }));
    expect(score().flatMap(({ problems }) => problems)).toEqual([
      expect.stringContaining('tone.jsonl: cannot be read'),
      expect.stringContaining('when.jsonl:1: needs a "reference"'),
    ]);
  });

  it("are read with the admin's name and packs", () => {
    write('control.jsonl', row('Jeeves, belay', 'cancel'));
    write('pack.json', JSON.stringify({ en: { control: { cancel: ['belay'] } } }));
    expect(cancels().count).toBe(0);
    expect(cancels({ AGENT_NAME: 'Jeeves', REFLEX_PACKS: join(directory, 'pack.json') }).count).toBe(1);
  });

  it('can be cut to the held-out part, about three rows in ten', () => {
    const texts = Array.from({ length: 1000 }, (_, index) => `message ${index}`);
    write('control.jsonl', texts.map((text) => row(text, 'message')).join('\n'));
    const { rows } = score({}, true)[0]!;
    expect(rows).toBe(texts.filter(isHeldOut).length);
    expect(Math.abs(rows - 300)).toBeLessThan(50);
  });
});

it('fits weights that tell labels apart, the same each time, and drops rare features', () => {
  const examples = [0, 1, 2].flatMap((index) => [
    { features: ['up', `rare ${index}`], label: 'good', weight: 1 },
    { features: ['down'], label: 'bad', weight: 1 },
  ]);
  const { features } = fit(examples, ['good', 'bad']);
  expect(Object.keys(features)).toEqual(['down', 'up']);
  expect([features.up!.map(Math.sign), features.down!.map(Math.sign)]).toEqual([
    [1, -1],
    [-1, 1],
  ]);
  expect(fit(examples, ['good', 'bad']).features).toEqual(features);
});
