import { createHash } from 'node:crypto';
import { Get, Header } from '@nestjs/common';
import { Gate } from '../authority/gate-rule';
import { TwospeedController } from '../edge/twospeed-controller';
import { openApiDocument } from './openapi/document';
import { STYLE, docsPage } from './openapi/page';

const STYLE_HASH = createHash('sha256').update(STYLE).digest('base64');

@TwospeedController()
export class DocsController {
  private readonly document = JSON.stringify(openApiDocument());
  private readonly html = docsPage();

  @Get('openapi.json')
  @Gate({ lane: 'deliberative', access: 'none' })
  @Header('content-type', 'application/json; charset=utf-8')
  openApi(): string {
    return this.document;
  }

  @Get('docs')
  @Gate({ lane: 'deliberative', access: 'none' })
  @Header('content-type', 'text/html; charset=utf-8')
  @Header('content-security-policy', `default-src 'none'; style-src 'sha256-${STYLE_HASH}'`)
  page(): string {
    return this.html;
  }
}
