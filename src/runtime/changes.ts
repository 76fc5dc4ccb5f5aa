/** Lets async code wait for a condition on state that synchronous code changes. */
export class Changes {
  private waiting: (() => void)[] = [];

  /**
   * Also resolves when `signal` aborts. The condition may be false again by the time the caller continues: check it
   * there if that matters.
   */
  async until(condition: () => boolean, signal?: AbortSignal): Promise<void> {
    const wake = (): void => this.notify();
    signal?.addEventListener('abort', wake);
    while (!signal?.aborted && !condition()) await new Promise<void>((resolve) => this.waiting.push(resolve));
    signal?.removeEventListener('abort', wake);
  }

  notify(): void {
    const { waiting } = this;
    this.waiting = [];
    for (const wake of waiting) wake();
  }
}
