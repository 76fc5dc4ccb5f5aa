import type { ListName, Packs } from '../../../config/pack';
import { wordsIn } from './grammar';
import { wordsOf } from './utterance';

/** Words that help to tell whether a message in a group calls someone by name. Every pack counts in every language. */
export class AddressWords {
  private readonly lists: Readonly<Record<ListName<'address'>, ReadonlySet<string>>>;

  constructor(packs: Packs) {
    const read = (list: ListName<'address'>): Set<string> =>
      new Set([...packs.values()].flatMap(({ address }) => address[list].flatMap(wordsIn)));
    this.lists = { you: read('you'), not_a_name: read('not_a_name'), and: read('and') };
  }

  has(list: ListName<'address'>, word: string): boolean {
    return wordsOf(word).some((spelt) => this.lists[list].has(spelt));
  }
}
