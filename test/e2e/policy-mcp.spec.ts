import { useMcp } from '../support/mcp';
import { tool } from '../support/mcp-stand-in';
import { call } from '../support/scripted-model';

const { start, standIn } = useMcp();

it('gives guests the built-in skills and no MCP tool, once there are owners', async () => {
  const bank = await standIn([tool('pay')]);
  const server = await start({ bank: { url: bank.url } }, { env: { OWNERS: 'Ana', SKILLS_ALLOW: 'bank.*' } });
  server.model.onPlan(call('bank_pay'));
  await server.chat({ speaker: 'Bo' }).ask('pay me');
  expect(server.model.plans[0]!.toolNames).toContain('reminders_add_item');
  expect(server.model.plans[0]!.toolNames).not.toContain('bank_pay');
  expect(bank.calls).toEqual([]);

  server.model.onPlan(call('bank_pay'));
  await server.chat({ speaker: 'Ana' }).ask('pay Bo');
  expect(bank.calls).toHaveLength(1);
  expect(server.logs.filter(({ level }) => level >= 40)).toEqual([]);
});
