import { type INestApplicationContext, Module, type Type } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { ServerSettings } from '../../config/settings/server';
import { TurnSettings } from '../../config/settings/turn';
import { ConversationModule } from '../conversation/conversation.module';
import { WatchedModel } from '../llm/watched-model';
import { type Runtime, RuntimeModule } from '../runtime/runtime.module';
import { RecordingModel } from './recording-model';

@Module({ imports: [ConversationModule] })
class SandboxModule {}

/**
 * The server's core on a database in memory, with no HTTP and no broker. Its `ChatModel` is a `RecordingModel`.
 * @throws StartError for a bad file that a setting names.
 */
export function openSandbox(runtime: Runtime, modules: Type[] = []): Promise<INestApplicationContext> {
  const { settings } = runtime;
  const server = Object.assign(new ServerSettings(), { databaseUrl: 'sqlite::memory:' });
  // It is the model's own calls that are judged, so nothing is predicted for it.
  const turn = Object.assign(new TurnSettings(), settings.turn, { readAhead: false, planGreetings: true });
  const imports = [
    RuntimeModule.with({ ...runtime, settings: Object.assign({}, settings, { server, turn }) }),
    ...modules,
  ];
  const instanceDecorator = (instance: unknown): unknown =>
    instance instanceof WatchedModel ? new RecordingModel(instance) : instance;
  return NestFactory.createApplicationContext(
    { module: SandboxModule, imports },
    { logger: false, abortOnError: false, instrument: { instanceDecorator } },
  );
}
