import { randomInt } from 'node:crypto';
import { defineSkill, serve } from 'twospeed';

const roll = defineSkill({
  id: 'dice.roll',
  description: 'Roll a die.',
  effect: 'read',
  defaultPolicy: 'allow',
  parameters: {
    type: 'object',
    properties: { sides: { type: 'integer', minimum: 2, maximum: 100 } },
    required: ['sides'],
  },
  run: async ({ sides }) => ({
    status: 'success',
    summary: `The ${sides}-sided die shows ${randomInt(sides) + 1}.`,
  }),
});

await serve({ skills: [roll], settings: { AGENT_NAME: 'Pip' } });
