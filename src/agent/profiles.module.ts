import { Module } from '@nestjs/common';
import { ReflexModule } from '../reflex/reflex.module';
import { Profiles } from './profiles';

@Module({ imports: [ReflexModule], providers: [Profiles], exports: [Profiles] })
export class ProfilesModule {}
