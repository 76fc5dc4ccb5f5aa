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

/** A skill as a provider. With `confirm`, it runs only once the customer has said yes. */
@TwospeedSkill()
@Injectable()
export class RefundSkill implements Skill<{ id: string }> {
  readonly id = 'shop.refund';
  readonly description = 'Refund an order.';
  readonly effect = 'write';
  readonly defaultPolicy = 'confirm';
  readonly parameters = AN_ORDER;

  constructor(private readonly orders: OrderService) {}

  describe({ id }: { id: string }): string {
    return `refund order ${id}`;
  }

  async run({ id }: { id: string }, { speaker }: SkillContext): Promise<SkillResult> {
    const order = this.orders.find(speaker, id);
    if (!order) return NOT_THEIRS;
    this.orders.refund(order);
    return { status: 'success', summary: `Order ${id} is refunded.` };
  }
}
