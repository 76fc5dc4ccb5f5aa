import { type Kind, Setting, TEXT } from '../setting';

export interface Share {
  readonly profile: string;
  readonly percent: number;
}

const SHARES: Kind = {
  allowed: 'profiles with whole percentages that add up to 100, such as quick:50,calm:50',
  parse: (text) =>
    text
      .split(',')
      .filter((item) => item.trim())
      .map((item): Share => {
        const [, profile = '', percent] = /^\s*([^\s:]+)\s*:\s*(\d+)\s*%?\s*$/.exec(item) ?? [];
        return { profile, percent: Number(percent) };
      }),
  valid: (value) => {
    const shares = value as Share[];
    const once = new Set(shares.map(({ profile }) => profile)).size === shares.length;
    return once && shares.reduce((sum, { percent }) => sum + percent, 0) === 100;
  },
};

export class ProfileSettings {
  @Setting('PROFILES', TEXT, 'The path of a JSON file of profiles, which override other settings.')
  readonly file: string | undefined = undefined;

  @Setting(
    'PROFILE_SPLIT',
    SHARES,
    'Assigns profiles to new conversations by percentage, as in `quick:50,calm:50`.',
  )
  readonly split: readonly Share[] | undefined = undefined;
}
