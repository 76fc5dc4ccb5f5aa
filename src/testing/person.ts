/** One conversation on a channel, from the person's end. A method that returns a promise is awaited. */
export interface Person {
  /** What the person has been shown so far. */
  shown(): readonly string[];
  /** The person writes. */
  say(text: string): unknown;
  /** The peer shows nothing until the function returned is called. The person can still write. */
  stall(): () => void;
  /** The peer takes no bubble until `connect`. */
  disconnect(): unknown;
  /** Also called after each restart of twospeed. */
  connect(): unknown;
}
