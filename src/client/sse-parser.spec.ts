import fc from 'fast-check';
import { SseParser } from './sse-parser';

const encode = (text: string) => new TextEncoder().encode(text);

describe('SseParser', () => {
  it('gives the same events however the bytes are chunked', () => {
    const bytes = encode(
      ': open\n\nid: 1\ndata: {"a":"👩‍👧\u2028é"}\n\ndata:x\r\ndata: y\r\n\r\ndata: unfinished\n',
    );
    const property = fc.property(fc.array(fc.nat(bytes.length)), (cuts) => {
      const parser = new SseParser();
      const starts = [0, ...cuts.sort((a, b) => a - b)];
      const events = starts.flatMap((start, index) => parser.push(bytes.slice(start, starts[index + 1])));
      expect(events).toEqual(['{"a":"👩‍👧\u2028é"}', 'x\ny']);
    });
    fc.assert(property, { seed: 1 });
  });

  it('bounds one event, and not the stream', () => {
    expect(new SseParser(20).push(encode('data: 12345\n\n'.repeat(10)))).toHaveLength(10);
    expect(() => new SseParser(20).push(encode('x'.repeat(21)))).toThrow('longer than 20');
    expect(() => new SseParser(20).push(encode('data: 12345\n'.repeat(10)))).toThrow('longer than 20');
  });
});
