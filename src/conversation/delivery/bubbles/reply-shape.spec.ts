import { parseSettings } from '../../../../config/settings';
import { ReplyShaper } from './reply-shape';

const shaperWith = (env: Record<string, string>) => new ReplyShaper(parseSettings(env).reply);
const shaper = shaperWith({});
const chars = (count: number) => 'x'.repeat(count);
const FAMILY = '👨‍👩‍👧‍👦';

describe('the shape of a reply', () => {
  it('is an opener and a burst when it starts with a short reaction', () => {
    const burst = [chars(40), chars(35)];
    expect(shaper.shape(['ooh how was it?', ...burst])).toEqual({
      path: 'burst',
      opener: 'ooh how was it?',
      burst,
      delayMs: 1500,
      reason: 'the first bubble is 15 characters long and holds the emotional word "ooh"',
    });
  });

  it('is a single text for one bubble, and an opener only when asked for', () => {
    const text = 'ugh that sounds rough 💙';
    const eager = shaperWith({ REFLEX_SINGLE_BUBBLE: 'true' });
    expect(shaper.shape([text])).toMatchObject({ path: 'single', text, opener: false });
    expect(eager.shape([text])).toMatchObject({ path: 'single', text, opener: true });
    expect(eager.shape(['It is noon.'])).toMatchObject({ path: 'single', opener: false });
  });

  it.each([
    [['absolutely! what cities are you thinking?', 'a', 'b'], '41 characters'],
    [['Venice is busy in June.', 'a'], 'no emotional word'],
    [[`wow ${chars(46)}`, 'a'], 'not shorter than 50'],
  ])('keeps %j together', (bubbles, reason) => {
    expect(shaper.shape(bubbles)).toEqual({
      path: 'together',
      bubbles,
      reason: expect.stringContaining(reason),
    });
  });

  it('leaves out blank bubbles', () => {
    expect(shaper.shape([]).path).toBe('silent');
    expect(shaper.shape([' ', '']).path).toBe('silent');
    expect(shaper.shape(['', 'wow', '\n'])).toMatchObject({ path: 'single', text: 'wow' });
  });
});

describe('an opener', () => {
  it.each([
    ...[
      'WOW',
      'Woooow!!',
      'ooooohhh',
      'awwww',
      'niiiice',
      'oh  nooo',
      'I hear you.',
      '❤️love it',
      '这个cool啊',
    ],
    ...[
      'which one?',
      '哪个？',
      '¿cuál',
      'أي واحد؟',
      'ποιο;',
      'how was it',
      'What’s up',
      'did you go',
      "isn't it late",
    ],
    ...[`wow ${FAMILY.repeat(45)}`, `${chars(28)}?`],
  ])('is %s', (bubble) => {
    expect(shaper.isOpener(bubble)).toBe(true);
  });

  it.each([
    ...['oh', 'Venice', 'waiter', 'a glove', 'col', 'oh nothing', 'éwow', 'however', 'whole milk', ''],
    ...['will do', 'do it now', 'what a day', 'have fun', 'done; next', 'x.com/a?b=1'],
    ...[`wow ${FAMILY.repeat(46)}`, `${chars(29)}?`],
  ])('is not %j', (bubble) => {
    expect(shaper.isOpener(bubble)).toBe(false);
  });

  it('follows a replaced word list, taken as plain text', () => {
    const custom = shaperWith({ EMOTIONAL_WORDS: 'Évviva, :), a.b, 哇, 🎉' });
    const bubbles = ['ÉVVIVAAA', 'ok:)))', '哇塞', 'yes🎉🎉', 'wow', 'axb'];
    expect(bubbles.map((bubble) => custom.isOpener(bubble))).toEqual([true, true, true, true, false, false]);
  });
});

describe('the delay before a burst', () => {
  it.each([
    [[99], 1500],
    [[50, 50], 2000],
    [[300], 2000],
    [[300, 1], 3000],
    [[1, 1, 1], 1750],
    [[50, 50, 50, 50], 2500],
    [[200, 200, 1], 3000],
    [Array<number>(12).fill(1), 3000],
  ])('of %j characters is %i ms', (lengths, delayMs) => {
    expect(shaper.burstDelayMs(lengths.map(chars))).toBe(delayMs);
    expect(shaper.burstDelayMs(lengths.map((length) => FAMILY.repeat(length)))).toBe(delayMs);
  });
});
