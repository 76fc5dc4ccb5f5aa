import { Injectable } from '@nestjs/common';
import { Bookmarks } from '../../store/bookmarks';
import { isGroup } from './address';

/** A group that becomes a supergroup gets a new id. Its conversation keeps the old id, and with it its data. */
@Injectable()
export class MovedGroups {
  constructor(private readonly bookmarks: Bookmarks) {}

  async moved(from: number, to: number): Promise<void> {
    await this.bookmarks.set(`telegram.moved-from.${to}`, from);
    await this.bookmarks.set(`telegram.moved-to.${from}`, to);
  }

  async firstId(chat: number): Promise<number> {
    return (isGroup(chat) && (await this.bookmarks.get(`telegram.moved-from.${chat}`))) || chat;
  }

  async currentId(chat: number): Promise<number> {
    return (isGroup(chat) && (await this.bookmarks.get(`telegram.moved-to.${chat}`))) || chat;
  }
}
