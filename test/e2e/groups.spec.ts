import { question } from '../support/authority';
import { useServers } from '../support/test-server';

const start = useServers();
const ANA = { speaker: 'Ana', group: true, pace: 'none' };

it('answers a follow-up, but no thanks, laughter or talk among the others', async () => {
  const server = await start({ model: false });
  const answers = async (text: string, fields = {}) => {
    const chat = server.chat(ANA);
    await chat.say('anyone hungry?', { speaker: 'u2', speaker_name: 'Bo Berg' });
    await chat.ask('twospeed, add milk to the shopping list');
    return [text, (await chat.say(text, fields)).turn_id !== null];
  };
  for (const text of ['and eggs too', 'thanks, and eggs too', 'and beer for Bo', 'Also, can you add eggs'])
    expect(await answers(text)).toEqual([text, true]);
  const courtesies = ['thanks!', 'lol', 'haha thank you', '🎉', 'ok'];
  const toOthers = [
    'bo are you coming',
    'hey Bo want eggs?',
    'any eggs, Bo?',
    '@cy eggs?',
    'Carla, are you in?',
  ];
  for (const text of [...courtesies, ...toOthers]) expect(await answers(text)).toEqual([text, false]);
  expect(await answers('me too', { reply_to: 'anyone hungry?' })).toEqual(['me too', false]);
  expect(await answers('and eggs too', { speaker: 'Cy' })).toEqual(['and eggs too', false]);
});

it('answers a follow-up to the notice of a review', async () => {
  const server = await start({ model: false, env: { SKILLS_REVIEW: 'reminders.clear_list' } });
  const chat = server.chat(ANA);
  await chat.say('twospeed, clear the packing list');
  await question(chat);
  expect(await chat.ask('and add eggs to the shopping list')).toEqual(['Added "eggs" to the shopping list.']);
});

it('names whom each reminder is for, in their language', async () => {
  const chat = (await start({ model: false })).chat(ANA);
  await chat.ask('twospeed, remind me to stretch in 1 second', { language: 'en' });
  await chat.ask('twospeed, remind me to stretch in 1 second', {
    speaker: 'u2',
    speaker_name: 'Bo',
    language: 'fr',
  });
  await chat.bubble('notice', 1);
  expect(chat.texts('notice')).toEqual([
    expect.stringMatching(/^Reminder for Ana: stretch/),
    expect.stringMatching(/^Rappel pour Bo : stretch/),
  ]);
});

it('keeps the same reminder for two people, and lets each cancel their own', async () => {
  const chat = (await start({ model: false })).chat(ANA);
  for (const speaker of ['Ana', 'Bo'])
    expect(await chat.ask('twospeed, remind me to stretch tomorrow at 5pm', { speaker })).toEqual([
      expect.stringMatching(/^Reminder set/),
    ]);
  for (const speaker of ['Bo', 'Ana'])
    expect(await chat.ask('twospeed, remove stretch from the reminders list', { speaker })).toEqual([
      'Removed "stretch" from the reminders list.',
    ]);
});
