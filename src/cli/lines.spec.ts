import fc from 'fast-check';
import { render } from './lines';

describe('render', () => {
  it('shows controls as escapes, and keeps emoji and right-to-left text', () => {
    const text = '\x1b]52;c;aGk=\x07\x9b2J\rgone\u202e 👩‍👧 שלום';
    expect(render({ kind: 'reply', text }, false)).toBe(
      '  < \\u001b]52;c;aGk=\\u0007\\u009b2J\\u000dgone\\u202e 👩‍👧 שלום\n',
    );
  });

  it('lets no text control the terminal, or begin a line of its own', () => {
    const unit = fc.constantFrom(...Array.from({ length: 0xa0 }, (_, code) => String.fromCharCode(code)));
    const property = fc.property(fc.string({ unit, size: 'large' }), (text) => {
      const [first, ...rest] = render({ kind: 'reply', text }, false).slice(0, -1).split('\n');
      expect([first, ...rest].join('')).not.toMatch(/(?!\t)\p{Cc}/u);
      expect(rest.filter((line) => !line.startsWith('    '))).toEqual([]);
    });
    fc.assert(property, { seed: 1 });
  });
});
