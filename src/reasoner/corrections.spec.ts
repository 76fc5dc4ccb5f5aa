import { corrects } from './corrections';

const refund = (order: string, amount: number) => ({ skillId: 'shop.refund', arguments: { order, amount } });
const WAITING = refund('A1', 120);

it.each([
  ['actually, it was the other order', refund('B2', 80), true],
  ['son 80, no 120', refund('A1', 80), true],
  ['also refund 30 for the postage', refund('A1', 30), false],
  ['refund B2', refund('B2', 80), false],
  ['actually, any news?', WAITING, false],
  ['actually, where is it?', { ...WAITING, skillId: 'shop.order' }, false],
])('takes %j with %j for a correction: %s', (text, call, expected) => {
  expect(corrects(call, WAITING, [call], [text])).toBe(expected);
});

it('takes another numbered order for another request', () => {
  const [first, second] = [1001, 1002].map((order_id) => ({
    ...WAITING,
    arguments: { order_id, amount: 120 },
  }));
  expect(corrects(second!, first!, [second!], ['refund 1002'])).toBe(false);
});

it('corrects nothing that the same plan asks for again', () => {
  const more = refund('B2', 80);
  expect(corrects(more, WAITING, [WAITING, more], ['sorry, I meant both orders'])).toBe(false);
});
