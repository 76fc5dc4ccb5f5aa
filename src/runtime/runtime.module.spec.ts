import { ConfigModule, ConfigService } from '@nestjs/config';
import { Test } from '@nestjs/testing';
import { parseSettings } from '../../config/settings';
import { ServerSettings } from '../../config/settings/server';
import { RuntimeModule } from './runtime.module';

it("adds the settings to the application's ConfigModule, beside what it already has", async () => {
  const app = await Test.createTestingModule({
    imports: [
      ConfigModule.forRoot({ ignoreEnvFile: true, load: [() => ({ shop: { name: 'Figs' } })] }),
      RuntimeModule.with({ settings: parseSettings({ PORT: '4321', LOG_LEVEL: 'silent' }) }),
    ],
  }).compile();
  const config = app.get(ConfigService);
  expect([config.get('shop.name'), config.get('twospeed.server.port')]).toEqual(['Figs', 4321]);
  expect(app.get(ServerSettings)).toBe(config.get('twospeed.server'));
});
