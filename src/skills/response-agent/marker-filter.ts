/** Takes a marker out of streamed text, holding back only what could still turn out to be its start. */
export class MarkerFilter {
  found = false;
  private pending = '';

  constructor(private readonly marker: string) {}

  push(chunk: string): string {
    const parts = (this.pending + chunk).split(this.marker);
    this.found ||= parts.length > 1;
    const text = parts.join('');
    let safe = Math.max(0, text.length - this.marker.length + 1);
    while (!this.marker.startsWith(text.slice(safe))) safe += 1;
    this.pending = text.slice(safe);
    return text.slice(0, safe);
  }

  end(): string {
    return this.pending;
  }
}
