import { createHash } from 'node:crypto';
import { Inject, Injectable } from '@nestjs/common';
import type { Packs } from '../../config/pack';
import { Settings } from '../../config/settings';
import { PACKS } from '../reflex/reflex.module';
import { MessageReader } from '../reflex/words/message-reader';
import { Log } from '../runtime/log';
import type { Profile } from './profile';
import { readProfiles } from './read-profiles';

/** The profiles in `PROFILES`, and the split between them. */
@Injectable()
export class Profiles {
  /** The deployment's own settings, for a conversation with no profile. */
  readonly base: Profile;
  /** In the file's order. */
  readonly names: readonly string[];
  private readonly byName: ReadonlyMap<string, Profile>;
  private readonly missed = new Set<string>();

  /** @throws StartError naming each bad entry. */
  constructor(
    deployment: Settings,
    @Inject(PACKS) packs: Packs,
    reader: MessageReader,
    private readonly log: Log,
  ) {
    this.base = { name: undefined, settings: deployment, packs, reader };
    this.byName = readProfiles(this.base);
    this.names = [...this.byName.keys()];
  }

  /** `base`, then the named ones. */
  get all(): Profile[] {
    return [this.base, ...this.byName.values()];
  }

  has(name: string): boolean {
    return this.byName.has(name);
  }

  /** A stored name may since have been removed from the file. It then gets `base`, with one warning. */
  get(name: string | undefined): Profile {
    if (name === undefined) return this.base;
    const profile = this.byName.get(name);
    if (!profile && !this.missed.has(name)) {
      this.missed.add(name);
      this.log.warn({ profile: name }, "This profile is not in PROFILES, so the deployment's settings apply");
    }
    return profile ?? this.base;
  }

  /** What `PROFILE_SPLIT` gives a new conversation: the same on every instance. */
  assign(conversationId: string): string | undefined {
    const { split } = this.base.settings.profiles;
    if (!split) return undefined;
    let place = createHash('sha256').update(conversationId).digest().readUInt32BE() % 100;
    return split.find(({ percent }) => (place -= percent) < 0)?.profile;
  }
}
