/** Some of the texts that the server reads as a cancel. A test checks that the server agrees. */
export const CANCEL_WORDS = [
  'stop',
  'stop it',
  'stop that',
  'cancel',
  'cancel that',
  'never mind',
  'nevermind',
  'nvm',
  'forget it',
  'forget that',
  'scratch that',
];

const PADDING = /\b(?:actually|please|just|oh|no|ok|okay|wait)\b/g;

/** It counts only when it is the whole message: "cancel my 3pm" and "don't stop" are not cancels. */
export function isEnglishCancel(text: string): boolean {
  const words = text.toLowerCase().replace(PADDING, ' ');
  return CANCEL_WORDS.includes(words.replace(/[\s.,!…]+/g, ' ').trim());
}
