/** The parts that `/ready` reports beside the database. None of them makes the server unready. */
export class Readiness {
  private readonly parts = new Map<string, () => unknown>();

  /** `/ready` needs no key, so `state` gives no address, secret or error text. */
  report(
    part: 'model' | 'broker' | 'reflections' | 'mcp' | 'telegram' | 'webhooks',
    state: () => unknown,
  ): void {
    this.parts.set(part, state);
  }

  states(): Record<string, unknown> {
    return {
      model: 'off',
      broker: 'off',
      mcp: {},
      ...Object.fromEntries([...this.parts].map(([part, state]) => [part, state()])),
    };
  }
}
