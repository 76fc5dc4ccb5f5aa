import { SkillSettings } from '../../../config/settings/skills';
import { PuppetSkill } from '../../../test/support/puppet-skill';
import { createLog } from '../../runtime/log';
import { SkillsRegistry } from '../skills-registry';
import { ServerTools } from './server-tools';

const tool = (name: string) => ({ name, description: name, parameters: { type: 'object' } });

it('takes only its own tools away, and leaves a skill whose id one of them could not have', () => {
  const registry = new SkillsRegistry(new SkillSettings(), { all: [] });
  registry.register(new PuppetSkill('Shop.refund'), 'code');
  const tools = new ServerTools('Shop', { call: jest.fn() }, registry, undefined, createLog('silent'));
  const sources = () => ['Shop.refund', 'Shop.order'].map((id) => registry.get(id)?.source);

  tools.update([tool('refund'), tool('order')]);
  expect(sources()).toEqual(['code', 'mcp']);
  tools.update([]);
  expect(sources()).toEqual(['code', undefined]);
  tools.update([tool('refund'), tool('order')]);
  expect(sources()).toEqual(['code', 'mcp']);
});
