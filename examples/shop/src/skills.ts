import { Injectable } from '@nestjs/common';
import { type Skill, type SkillContext, type SkillResult, TwospeedSkill, defineSkill } from 'twospeed';
import { OrderService } from './orders';

const AN_ORDER = { type: 'object', properties: { id: { type: 'string' } }, required: ['id'] } as const;
const NOT_THEIRS: SkillResult = { status: 'failed', summary: 'This customer has no such order.' };

/** A skill as a value. The type of `id` comes from the schema. */
export function lookUpSkill(orders: OrderService) {
  return defineSkill({
    id: 'shop.order',
    description: 'Look up an order.',
    effect: 'read',
    defaultPolicy: 'allow',
    parameters: AN_ORDER,
    run: async ({ id }, { speaker }) => {
      const order = orders.find(speaker, id);
      return order
        ? { status: 'success', summary: `Order ${id}, ${order.item}, was ${order.state}.` }
        : NOT_THEIRS;
    },
  });
}

type Refund = {
  readonly id: string;
  readonly amount: number;
};

/** A skill as a provider. It runs at once, unless rules.json sends the call to staff. */
@TwospeedSkill()
@Injectable()
export class RefundSkill implements Skill<Refund> {
  readonly id = 'shop.refund';
  readonly description = 'Refund all or part of an order.';
  readonly effect = 'write';
  readonly defaultPolicy = 'allow';
  readonly parameters = {
    type: 'object',
    properties: { id: { type: 'string' }, amount: { type: 'number', exclusiveMinimum: 0 } },
    required: ['id', 'amount'],
  };

  constructor(private readonly orders: OrderService) {}

  describe({ id, amount }: Refund): string {
    return `refund ${amount} for order ${id}`;
  }

  async run({ id, amount }: Refund, { speaker }: SkillContext): Promise<SkillResult> {
    const order = this.orders.find(speaker, id);
    if (!order) return NOT_THEIRS;
    // A rule sees one call at a time, so several small refunds would get around it.
    if (order.state === 'refunded') return { status: 'failed', summary: 'An order is refunded only once.' };
    if (amount > order.price) return { status: 'failed', summary: `That order cost only ${order.price}.` };
    this.orders.refund(order, amount);
    return { status: 'success', summary: `Refunded ${amount} for order ${id}.` };
  }
}
