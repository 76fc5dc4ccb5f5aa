import { figure } from '../goals';
import { median, percentile } from '../statistics';

export interface Series {
  readonly group: string;
  readonly label: string;
  /** In milliseconds. */
  readonly samples: readonly number[];
  readonly baseline?: boolean;
}

const [WIDTH, LEFT, RIGHT, TOP, LINE] = [720, 190, 660, 62, 28];

/** It paints its own background, so it stays legible where the page's theme is not the system's. */
const STYLE = `
svg { --paper: #fff; --ink: #1f2328; --soft: #59636e; --grid: #e1e5ea; --ours: #0969da }
@media (prefers-color-scheme: dark) {
  svg { --paper: #0d1117; --ink: #f0f6fc; --soft: #9198a1; --grid: #2a313c; --ours: #58a6ff }
}
rect { fill: var(--paper) }
text { font: 13px system-ui, sans-serif; fill: var(--ink); stroke: var(--paper); stroke-width: 4; paint-order: stroke }
.bold { font-weight: 600 } .soft { fill: var(--soft) } .grid { stroke: var(--grid) }
.ours { color: var(--ours) } .bare { color: var(--soft) }
g line, circle { stroke: currentColor; stroke-width: 2; fill: currentColor } .p99 { fill: var(--paper) }
`;

/** From p50 to p99 for each series, on a logarithmic axis. */
export function latencyChart(series: readonly Series[]) {
  const spans = series.map((one) => ({ ...one, p50: median(one.samples), p99: percentile(one.samples, 99) }));
  const low = Math.floor(Math.log10(Math.min(...spans.map(({ p50 }) => p50))));
  const high = Math.floor(Math.log10(Math.max(...spans.map(({ p99 }) => p99)))) + 1;
  const xOf = (ms: number) => Math.round(LEFT + ((RIGHT - LEFT) * (Math.log10(ms) - low)) / (high - low));
  const text = (x: number, y: number, content: string, kind = '', anchor = 'start') =>
    `<text x="${x}" y="${y + 4}" class="${kind}" text-anchor="${anchor}">${content}</text>`;

  let y = TOP - LINE / 2;
  const marks = spans.flatMap(({ group, label, baseline, p50, p99 }, index) => {
    const heading = group === spans[index - 1]?.group ? [] : [text(16, (y += LINE), group, 'bold')];
    const [from, to] = [xOf(p50), xOf(p99)];
    y += LINE;
    return [
      ...heading,
      text(28, y, label),
      `<g class="${baseline ? 'bare' : 'ours'}"><line x1="${from}" x2="${to}" y1="${y}" y2="${y}"/>`,
      `<circle cx="${from}" cy="${y}" r="4"/><circle class="p99" cx="${to}" cy="${y}" r="4"/></g>`,
      text(from - 10, y, figure(p50), '', 'end'),
      text(to + 10, y, figure(p99)),
    ];
  });
  const bottom = y + LINE * 0.75;
  const axis = Array.from({ length: high - low + 1 }, (_, step) => Number(`1e${low + step}`)).flatMap(
    (ms) => [
      `<line class="grid" x1="${xOf(ms)}" x2="${xOf(ms)}" y1="${TOP}" y2="${bottom}"/>`,
      text(xOf(ms), bottom + 14, `${ms} ms`, 'soft', 'middle'),
    ],
  );

  const title = 'Time from an event to its reflex, over HTTP';
  const height = bottom + 36;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" role="img">`,
    `<title>${title}</title><style>${STYLE}</style><rect width="100%" height="100%" rx="6"/>`,
    text(16, 20, title, 'bold'),
    text(
      16,
      40,
      'Milliseconds, on a logarithmic scale. Each line runs from p50 (filled) to p99 (hollow).',
      'soft',
    ),
    ...axis,
    ...marks,
    '</svg>\n',
  ].join('\n');
}
