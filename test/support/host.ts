import { type INestApplicationContext, Module, type ModuleMetadata } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { Conversations, type LogEvent, TwospeedModule, type TwospeedOptions } from '../../src';
import { ScriptedModel } from './scripted-model';

@Module({})
class HostModule {}

export const moduleWith = (metadata: ModuleMetadata) => {
  @Module(metadata)
  class FeatureModule {}
  return FeatureModule;
};

/** Starts applications with no HTTP server that import twospeed as a program would, for one test each. */
export function useHosts() {
  const open: { close(): Promise<unknown> }[] = [];
  afterEach(async () => {
    for (const each of open.splice(0).reverse()) await each.close();
  });
  return async (options: TwospeedOptions = {}, imports: ModuleMetadata['imports'] = []) => {
    const model = await ScriptedModel.start();
    open.push(model);
    const settings = {
      DATABASE_URL: 'sqlite::memory:',
      LOG_LEVEL: 'silent',
      OPENAI_BASE_URL: model.url,
      WEATHER_URL: model.url,
      GEOCODING_URL: model.url,
      ...options.settings,
    };
    const app: INestApplicationContext = await NestFactory.createApplicationContext(
      { module: HostModule, imports: [TwospeedModule.forRoot({ ...options, settings }), ...imports] },
      { logger: false, abortOnError: false },
    );
    open.push(app);
    const conversations = app.get(Conversations);

    /** @returns the log from the message until its turn ends, or asks for an approval. */
    async function ask(text: string, id = 'ana') {
      const { cursor } = await conversations.post(id, { text, speaker: 'Ana', pace: 'none' });
      const events: LogEvent[] = [];
      for await (const event of conversations.events(id, { after: cursor })) {
        events.push(event);
        if (event.type === 'turn' && event.state !== 'working') break;
      }
      return events;
    }
    return { app, model, conversations, ask };
  };
}
