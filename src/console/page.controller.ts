import { readFileSync, readdirSync } from 'node:fs';
import { dirname, extname, join } from 'node:path';
import { Get, Header, Param, StreamableFile, applyDecorators } from '@nestjs/common';
import { ApiParam } from '@nestjs/swagger';
import { Gate } from '../authority/gate-rule';
import { ApiRoute, textIn } from '../edge/openapi';
import { Problem } from '../edge/problem';
import { TwospeedController } from '../edge/twospeed-controller';

/** Beside this file both in the source and in the build: nest-cli.json copies it. */
const FOLDER = join(__dirname, 'public');
/** Served as if they were in that folder. A library's ES module build is beside the one that Node loads. */
const LIBRARIES: Partial<Record<string, string>> = {
  'eventsource-parser.js': join(dirname(require.resolve('eventsource-parser')), 'index.js'),
};

const MEDIA_TYPES: Partial<Record<string, string>> = {
  '.html': 'text/html; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.svg': 'image/svg+xml',
};

const HEADERS = {
  'content-security-policy': [
    "default-src 'none'",
    ...['script-src', 'style-src', 'img-src', 'connect-src'].map((kind) => `${kind} 'self'`),
    ...['base-uri', 'form-action', 'frame-ancestors'].map((kind) => `${kind} 'none'`),
    // With these two, the browser refuses to parse any string as markup.
    "require-trusted-types-for 'script'",
    "trusted-types 'none'",
  ].join('; '),
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'no-referrer',
  'cache-control': 'no-cache',
};

function PageHeaders(): MethodDecorator {
  return applyDecorators(...Object.entries(HEADERS).map(([name, value]) => Header(name, value)));
}

/** Serves the console's files. They are read once, so no request ever names a path on disk. */
@TwospeedController('', 'Service')
export class PageController {
  private readonly files = new Map(
    [...readdirSync(FOLDER), ...Object.keys(LIBRARIES)].flatMap((name) => {
      const path = LIBRARIES[name] ?? join(FOLDER, name);
      const type = MEDIA_TYPES[extname(name)];
      return type ? [[name, { type, body: readFileSync(path) }] as const] : [];
    }),
  );

  @Get()
  @Gate({ lane: 'deliberative', access: 'none' })
  @PageHeaders()
  @ApiRoute('The console', { 200: textIn('text/html') })
  console(): StreamableFile {
    return this.consoleFile('index.html');
  }

  @Get('console/:file')
  @Gate({ lane: 'deliberative', access: 'none' })
  @PageHeaders()
  @ApiRoute("The console's files", {
    200: textIn('text/javascript', 'text/css', 'image/svg+xml'),
    404: 'There is no such file.',
  })
  @ApiParam({ name: 'file', example: 'main.js' })
  consoleFile(@Param('file') name: string): StreamableFile {
    const file = this.files.get(name);
    if (!file) throw new Problem(404, 'The console has no such file.');
    return new StreamableFile(file.body, { type: file.type });
  }
}
