import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { Get, Header, Param, StreamableFile } from '@nestjs/common';
import { ApiParam } from '@nestjs/swagger';
import { Gate } from '../authority/gate-rule';
import { ANY_OBJECT, ApiRoute, textIn } from '../edge/openapi';
import { Problem } from '../edge/problem';
import { TwospeedController } from '../edge/twospeed-controller';
import { ApiDocument } from './api-document';

const START = "SwaggerUIBundle({ url: 'openapi.json', dom_id: 'main', deepLinking: true });";
const PAGE = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>twospeed API</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="docs/swagger-ui.css">
<main></main>
<script src="docs/swagger-ui-bundle.js"></script>
<script>${START}</script>
</html>`;

const START_HASH = createHash('sha256').update(START).digest('base64');
const POLICY = `default-src 'none'; script-src 'self' 'sha256-${START_HASH}'; style-src 'self'; img-src data:; connect-src 'self'; frame-ancestors 'none'`;

const MEDIA_TYPES = new Map([
  ['swagger-ui.css', 'text/css'],
  ['swagger-ui-bundle.js', 'text/javascript'],
]);

/** Serves Swagger UI. `SwaggerModule.setup` would add routes that have no `@Gate` and no content security policy. */
@TwospeedController('', 'Service')
export class DocsController {
  private readonly files = new Map<string, Promise<Buffer>>();

  constructor(private readonly document: ApiDocument) {}

  @Get('openapi.json')
  @Gate({ lane: 'deliberative', access: 'none' })
  @Header('content-type', 'application/json; charset=utf-8')
  @ApiRoute('This reference, as OpenAPI', { 200: { schema: ANY_OBJECT } })
  openapi(): string {
    return this.document.json();
  }

  @Get('docs')
  @Gate({ lane: 'deliberative', access: 'none' })
  @Header('content-type', 'text/html; charset=utf-8')
  @Header('content-security-policy', POLICY)
  @ApiRoute('This reference, as a page', { 200: textIn('text/html') })
  docs(): string {
    return PAGE;
  }

  @Get('docs/:file')
  @Gate({ lane: 'deliberative', access: 'none' })
  @ApiRoute("This page's files", { 200: textIn(...MEDIA_TYPES.values()), 404: 'There is no such file.' })
  @ApiParam({ name: 'file', example: 'swagger-ui.css' })
  async docsFile(@Param('file') name: string): Promise<StreamableFile> {
    const type = MEDIA_TYPES.get(name);
    if (!type) throw new Problem(404, 'The page has no such file.');
    // Read once: the route needs no key, and the script is over a megabyte.
    const bytes = this.files.get(name) ?? readFile(require.resolve(`swagger-ui-dist/${name}`));
    this.files.set(name, bytes);
    return new StreamableFile(await bytes, { type: `${type}; charset=utf-8` });
  }
}
