import fc from 'fast-check';
import { cutBubbles } from './bubble-cutter';
import { speakableText } from './speakable';

const spoken = (text: string, language = 'en') => cutBubbles(text, { maxChars: 600, spoken: true, language });

it.each([
  ['It is **very** _cold_, ~~not~~ `5` °C.', ['It is very cold, not 5 °C.']],
  ['**Take a coat.** It is *cold. Very cold.*', ['Take a coat.', 'It is cold.', 'Very cold.']],
  ['**One thing. Another thing** now.', ['One thing.', 'Another thing now.']],
  ['# Lunch\n\n- figs\n- **tea**\n  - green\n\n---\n> Enjoy', ['Lunch.', 'figs.', 'tea.', 'green.', 'Enjoy']],
  ['1. Boil it\n2. Wait. Then pour\n\n• cups', ['Boil it.', 'Wait.', 'Then pour.', 'cups.']],
  ['See [the menu](https://example.com/a_b) or ![a map](m.png).', ['See the menu or a map.']],
  ['Read [this. It helps](https://example.com/x).', ['Read this.', 'It helps.']],
  ['Go to https://www.example.com/a?b=1, or <https://example.org>.', ['Go to example.com, or example.org.']],
  ['Run:\n```sh\nls\n```', ['Run:', 'ls']],
  ['Great 👨‍👩‍👧‍👦👍🏽 news 🇮🇹, <b>Ana</b> &amp; Ben! 🎉', ['Great news, Ana & Ben!']],
  ['| Day | High |\n|---|--:|\n| Mon | 5 |\n| Tue | |', ['Day: Mon, High: 5.', 'Day: Tue.']],
  [
    '2*3*4 is 24, 2 * 3 < 7, and my_file is ~5 km off at -3 or .5.',
    ['2*3*4 is 24, 2 * 3 < 7, and my_file is ~5 km off at -3 or .5.'],
  ],
  ['42.', ['42.']],
  ['1990. A good year.', ['1990.', 'A good year.']],
  ['### 1. Boil it\n\n**2. Pour it**', ['1. Boil it.', '2. Pour it']],
  ['**Note:**Rain. **注意：**带伞。', ['Note: Rain.', '注意： 带伞。']],
  ['It is 15[1].<hr/> Press # or *.', ['It is 15 1.', 'Press # or *.']],
  ['Day | High\n--- | ---\nMon | 5', ['Day, High', 'Mon, 5']],
  ['👍', []],
])('speaks %j', (text, sentences) => {
  expect(spoken(text)).toEqual(sentences);
});

it.each([
  ['de', ['Am 3. Oktober spielt die 1. Liga, z. B. in Köln.', 'Das kostet ca. 5 Mio. Euro.', 'Gut.']],
  ['de-AT', ['3. Oktober ist frei.']],
  ['es', ['Vive en la Av. Colón con la Dra. Ruiz.', 'Tiene 3.', 'Bien.']],
  ['fr', ['Voyez p. ex. Mlle. Roux.', 'Merci.']],
  ['en', ['The score was 3.', 'October is next.']],
])('ends sentences as %s does', (language, sentences) => {
  expect(spoken(sentences.join(' '), language)).toEqual(sentences);
});

it('finds a date inside markup', () => {
  expect(spoken('Am **3. Oktober** ist frei.', 'de')).toEqual(['Am 3. Oktober ist frei.']);
});

it('says every word, and no marker, however they are nested', () => {
  const words = fc.constantFrom('Figs', 'tea', 'Ready. Go', 'так');
  const marker = fc.constantFrom('', '*', '**', '_', '__', '***', '~~', '`');
  const start = fc.constantFrom(' ', ' ', '\n', '\n\n', '\n- ', '\n## ', '\n> ');
  const property = fc.property(fc.array(fc.tuple(start, marker, words)), (parts) => {
    const text = parts.map(([before, mark, word]) => before + mark + word + mark).join('');
    const said = spoken(text).join(' ');
    expect(said.replaceAll('.', '')).toBe(parts.map(([, , word]) => word.replace('.', '')).join(' '));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

it('puts a pause between paragraphs that are said as one text', () => {
  expect(speakableText('See the docs\n\nShe said "go."\n\n# Next\n\nbye')).toBe(
    'See the docs. She said "go." Next. bye',
  );
});
