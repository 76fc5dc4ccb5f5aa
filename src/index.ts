export type { TwospeedAsyncOptions } from './embedding/embedding.module';
export type { TwospeedOptions } from './options';
export { serve } from './serve';
export { TwospeedModule } from './twospeed.module';
