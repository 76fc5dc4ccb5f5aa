/** Lets async code wait for a condition on state that synchronous code changes. */
export class Changes {
  private waiting: (() => void)[] = [];

  /** The condition may be false again by the time the caller continues: check it there if that matters. */
  async until(condition: () => boolean): Promise<void> {
    while (!condition()) await new Promise<void>((resolve) => this.waiting.push(resolve));
  }

  notify(): void {
    const { waiting } = this;
    this.waiting = [];
    for (const wake of waiting) wake();
  }
}
