import { Global, Module } from '@nestjs/common';
import { StoreModule } from '../../store/store.module';
import { Authenticator } from './authenticator';
import { BrowserTokens } from './browser-tokens';
import { Keyring } from './keyring';

/** Global, because Nest makes a `KeyGuard` in each module that has a controller. */
@Global()
@Module({
  imports: [StoreModule],
  providers: [Keyring, Authenticator, BrowserTokens],
  exports: [Authenticator, BrowserTokens],
})
export class KeysModule {}
