/** Runs one conversation's jobs one at a time, in the order they came. */
export class Mailbox {
  size = 0;
  private tail: Promise<unknown> = Promise.resolve();

  constructor(private readonly onEmpty: () => void) {}

  run<T>(job: () => Promise<T>): Promise<T> {
    this.size += 1;
    const result = this.tail.then(job).finally(() => {
      this.size -= 1;
      if (this.size === 0) this.onEmpty();
    });
    this.tail = result.catch(() => undefined);
    return result;
  }
}
