import { DIAGNOSTIC, INTRODUCTION, PATH_PARAMETERS, SECTIONS } from './document';
import { type Answer, type Route, WHO_MAY_CALL, answersOf } from './route';
import type { Fields, Schema } from './schema';
import { SHAPES } from './shapes';

export const STYLE = `
:root { color-scheme: light dark; --line: color-mix(in srgb, CanvasText 15%, Canvas) }
body { font: 16px/1.5 system-ui, sans-serif; max-width: 56rem; margin: 0 auto; padding: 1rem }
code, pre { font: 0.875rem/1.45 ui-monospace, monospace }
pre { background: color-mix(in srgb, CanvasText 6%, Canvas); padding: 0.75rem; border-radius: 6px }
pre { white-space: pre-wrap; overflow-wrap: anywhere }
section { border-top: 1px solid var(--line); margin-top: 2rem }
h3 code { font-size: 1.05rem; overflow-wrap: anywhere }
h4 { margin-bottom: 0.25rem }
dl { display: grid; grid-template-columns: fit-content(45%) 1fr; gap: 0.25rem 1rem; margin: 0.5rem 0 }
dt, dd { margin: 0; min-width: 0; overflow-wrap: anywhere }
dd dl { border-left: 2px solid var(--line); padding-left: 0.75rem }
small { opacity: 0.75 }
summary { cursor: pointer }
@media (max-width: 40rem) { dl { display: block } dd { margin: 0 0 0.5rem 0.75rem } }
`;

/** The reference as one page, with no script. */
export function docsPage(): string {
  const sections = Object.entries(SECTIONS);
  const entryOf = (route: Route): [string, string] => [
    `<a href="#${route.id}"><code>${route.method} ${route.path}</code></a>`,
    prose(route.summary),
  ];
  return [
    '<!doctype html><html lang="en"><meta charset="utf-8"><title>twospeed API</title>',
    `<meta name="viewport" content="width=device-width, initial-scale=1"><style>${STYLE}</style>`,
    '<h1>twospeed API</h1>',
    ...INTRODUCTION.map((paragraph) => `<p>${prose(paragraph)}</p>`),
    '<p><a href="openapi.json">openapi.json</a> · <a href="./">The console</a></p>',
    `<nav>${sections.map(([title, routes]) => `<h4>${title}</h4>${terms(routes.map(entryOf))}`).join('')}</nav>`,
    ...sections.flatMap(([title, routes]) => [`<h2>${title}</h2>`, ...routes.map(routeOf)]),
    '<h2>Schemas</h2>',
    ...Object.entries(SHAPES).map(
      ([name, shape]) => `<section id="${name}"><h3>${name}</h3>${shapeOf(shape)}</section>`,
    ),
  ].join('\n');
}

function routeOf(route: Route): string {
  const { id, method, path, summary, description, diagnostic, access, query, headers, body } = route;
  const notes = [description, diagnostic && DIAGNOSTIC, WHO_MAY_CALL[access]].filter(Boolean).join(' ');
  const answers = answersOf(route).map(([status, answer]): [string, string] => [status, answerOf(answer)]);
  return [
    `<section id="${id}"><h3><code>${method} ${path}</code></h3>`,
    `<p><strong>${prose(summary)}</strong><br>${prose(notes)}</p><pre>${escape(curlOf(route))}</pre>`,
    query && `<h4>Query</h4>${fieldsOf(query, [])}`,
    headers && `<h4>Headers</h4>${fieldsOf(headers, [])}`,
    body && `<h4>Body</h4>${shapeOf(SHAPES[nameOf(body.schema) ?? ''] ?? body.schema)}`,
    `<h4>Answers</h4>${terms(answers)}</section>`,
  ].join('');
}

function curlOf({ method, path, access, body }: Route): string {
  const filled = path.replace(/\{(\w+)\}/g, (whole, name: string) => PATH_PARAMETERS[name]?.example ?? whole);
  return [
    `curl ${method === 'DELETE' ? '-X DELETE ' : ''}http://127.0.0.1:3000${filled}`,
    ...(access === 'none' ? [] : ['-H "Authorization: Bearer $KEY"']),
    ...(body ? ["-H 'Content-Type: application/json'", `-d '${JSON.stringify(body.example)}'`] : []),
  ].join(' \\\n  ');
}

function answerOf(answer: Answer | string): string {
  if (typeof answer === 'string') return prose(answer);
  const { description, json, text = {} } = answer;
  const examples = [json && JSON.stringify(json.example, null, 2), ...Object.values(text)];
  const shown = examples.map((example) => (example ? `<pre>${escape(example.trim())}</pre>` : '')).join('');
  const fields = json ? shapeOf(json.schema) : '';
  return (
    prose(description) +
    (shown && `<details><summary>Example and fields</summary>${shown}${fields}</details>`)
  );
}

function shapeOf(schema: Schema): string {
  return schema.properties ? fieldsOf(schema.properties, schema.required ?? []) : `<p>${typeOf(schema)}</p>`;
}

function fieldsOf(fields: Fields, required: readonly string[]): string {
  return terms(
    Object.entries(fields).map(([name, schema]) => {
      const inner = [schema, schema.items, ...(schema.anyOf ?? [])].find((part) => part?.properties);
      const type = `<small>${typeOf(schema)}${required.includes(name) ? '' : ', optional'}</small>`;
      return [
        `<code>${name}</code>`,
        `${prose(schema.description ?? '')} ${type}${inner ? shapeOf(inner) : ''}`,
      ];
    }),
  );
}

function typeOf(schema: Schema): string {
  const name = nameOf(schema);
  if (name) return `<a href="#${name}">${name}</a>`;
  if (schema.anyOf) return schema.anyOf.map(typeOf).join(' or ');
  if (schema.items) return `list of ${typeOf(schema.items)}`;
  return schema.enum?.join(' | ') ?? schema.format ?? schema.type ?? '';
}

function nameOf({ $ref }: Schema): string | undefined {
  return $ref?.split('/').at(-1);
}

function terms(pairs: readonly [string, string][]): string {
  return `<dl>${pairs.map(([term, meaning]) => `<dt>${term}</dt><dd>${meaning}</dd>`).join('')}</dl>`;
}

function prose(text: string): string {
  return escape(text).replace(/`(.+?)`/g, '<code>$1</code>');
}

function escape(text: string): string {
  return text.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);
}
