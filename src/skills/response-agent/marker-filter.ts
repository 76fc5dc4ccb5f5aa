/** Takes a marker, in any case, out of streamed text. It holds back only what could still turn out to be one. */
export class MarkerFilter {
  private readonly pattern: RegExp;
  private found = false;
  private spoken = false;
  private pending = '';

  constructor(private readonly marker: string) {
    this.pattern = new RegExp(marker.replace(/\W/g, '\\$&'), 'i');
  }

  /** The marker came, and nothing else that is worth a bubble. */
  get silent(): boolean {
    return this.found && !this.spoken;
  }

  push(chunk: string): string {
    const parts = (this.pending + chunk).split(this.pattern);
    this.found ||= parts.length > 1;
    const text = parts.join('');
    let safe = Math.max(0, text.length - this.marker.length + 1);
    while (!this.marker.startsWith(text.slice(safe).toLowerCase())) safe += 1;
    this.pending = text.slice(safe);
    return this.pass(text.slice(0, safe));
  }

  end(): string {
    return this.pass(this.pending);
  }

  /** A model may put a full stop after the marker. */
  private pass(text: string): string {
    const kept = this.silent ? text.replace(/^[\s\p{P}]+/u, '') : text;
    this.spoken ||= kept.trim() !== '';
    return kept;
  }
}
