import { Global, Module } from '@nestjs/common';
import { Authenticator } from './authenticator';
import { Keyring } from './keyring';

/** Global, because Nest makes a `KeyGuard` in each module that has a controller. */
@Global()
@Module({ providers: [Keyring, Authenticator], exports: [Authenticator] })
export class KeysModule {}
