import { ENGLISH } from '../../../config/sentences';
import { type RunningSkills, startBuiltInSkills } from '../../../test/support/built-in-skills';

let app: RunningSkills;
beforeAll(async () => (app = await startBuiltInSkills()));
afterAll(() => app.close());

it('offers the documented ids, arguments and policies', () => {
  const table = app.skills.map(({ id, parameters, effect, defaultPolicy }) => {
    const { properties, required } = parameters as { properties: object; required: string[] };
    const names = Object.keys(properties).map((name) => (required.includes(name) ? name : `${name}?`));
    return `${id}(${names.join(', ')}) ${effect} ${defaultPolicy}`;
  });
  expect(table).toEqual([
    'weather.forecast(location?, when?) read allow',
    'clock.now(location?, when?) read allow',
    'reminders.add_item(item, list?, when?) write allow',
    'reminders.read_items(list?) read allow',
    'reminders.complete_item(item, list?) write allow',
    'reminders.remove_item(item, list?) write allow',
    'reminders.clear_list(list) write confirm',
    'memory.remember(fact) write allow',
    'memory.forget(fact) write allow',
    'memory.recall() read allow',
  ]);
});

it('has schemas that refuse unknown arguments and long text', () => {
  expect(() => app.run('reminders.add_item', { item: 'figs', colour: 'red' })).toThrow(/additional/);
  expect(() => app.run('reminders.add_item', { item: 'x'.repeat(301) })).toThrow(/300/);
});

it.each([
  ['add_item', { item: 'figs', list: 'My Shopping List' }, 'add "figs" to the shopping list'],
  ['add_item', { item: 'call Bo', when: 'at 5' }, 'add "call Bo" to the reminders list, due at 5'],
  ['complete_item', { item: 'figs' }, 'mark "figs" as done on its list'],
  ['remove_item', { item: 'figs', list: 'shopping' }, 'remove "figs" from the shopping list'],
  ['clear_list', { list: 'todo' }, 'clear the to-do list'],
])('describes %s with every argument', (name, args, words) => {
  expect(app.skill(`reminders.${name}`).describe?.(args, 'en', ENGLISH)).toBe(words);
});
