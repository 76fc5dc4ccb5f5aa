import { text } from '../skill-parts';

const MAX_ITEM_CHARS = 300;
const MAX_LIST_NAME_CHARS = 60;

export const ITEM = text(MAX_ITEM_CHARS);
export const LIST = text(MAX_LIST_NAME_CHARS);
