import { declarationsOf } from '../../config/setting';
import { SECTION_TITLES, Settings, sectionsOf } from '../../config/settings';

export interface SettingsView {
  /** The values in force are in `/v1/config`, by name. */
  readonly sections: readonly {
    readonly title: string;
    readonly settings: readonly { name: string; meaning: string; default: unknown }[];
  }[];
  readonly profiles: readonly string[];
}

export function describeSettings(): SettingsView['sections'] {
  return sectionsOf(new Settings()).map(([name, section]) => ({
    title: SECTION_TITLES[name as keyof Settings],
    settings: declarationsOf(section).map(({ names, doc, property }) => ({
      name: names[0],
      meaning: doc,
      default: section[property] ?? null,
    })),
  }));
}
