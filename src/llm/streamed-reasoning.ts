import { isRecord } from '../runtime/shape';
import { type JsonObject, listOf, textOf } from './json';

/** More than this is not kept, and so not sent back. */
const MAX_KEPT_CHARS = 32_000;
/** The fields of a detail that come in pieces. */
const STREAMED_FIELDS = ['text', 'summary'];

/** Collects the reasoning that a server sends beside the content: DeepSeek's text, and OpenRouter's details. */
export class StreamedReasoning {
  private content = '';
  private readonly details: Record<string, unknown>[] = [];
  private chars = 0;

  get fields(): JsonObject | undefined {
    if (this.chars === 0 || this.chars > MAX_KEPT_CHARS) return undefined;
    return {
      ...(this.content !== '' && { reasoning_content: this.content }),
      ...(this.details.length > 0 && { reasoning_details: this.details }),
    };
  }

  /** Returns the characters that the delta holds. */
  add(delta: JsonObject): number {
    const content = textOf(delta.reasoning_content);
    let chars = content.length;
    this.content += content;
    for (const detail of listOf(delta.reasoning_details).filter(isRecord)) chars += this.addDetail(detail);
    this.chars += chars;
    return chars || textOf(delta.reasoning).length;
  }

  private addDetail(detail: JsonObject): number {
    const flat = Object.entries(detail).filter(([, value]) => typeof value !== 'object');
    const last = this.details.at(-1);
    const field = STREAMED_FIELDS.find((name) => typeof last?.[name] === 'string');
    const piece = Object.fromEntries(flat);
    if (last === undefined || field === undefined || last.type !== piece.type || last.index !== piece.index) {
      this.details.push(piece);
      return JSON.stringify(piece).length;
    }
    Object.assign(last, piece, { [field]: textOf(last[field]) + textOf(piece[field]) });
    return textOf(piece[field]).length + textOf(piece.signature).length;
  }
}
