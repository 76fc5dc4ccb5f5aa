import { randomUUID } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { HttpCode, Post, Req } from '@nestjs/common';
import { ApiBody, ApiConsumes, ApiProperty } from '@nestjs/swagger';
import { Gate } from '../../authority/gate-rule';
import { ApiRoute } from '../openapi';
import { Problem } from '../problem';
import { TwospeedController } from '../twospeed-controller';

const MAX_PHOTO_BYTES = 32 * 1024 * 1024;

class PhotoDto {
  @ApiProperty() photo_id!: string;
  @ApiProperty({ enum: ['discarded'] }) status!: 'discarded';
}

/** The newest agents upload each photo, and expect that to work. twospeed cannot read images, so none is kept. */
@TwospeedController('photo', 'Edge agents')
export class PhotoController {
  @Post('upload')
  @HttpCode(200)
  @Gate({ lane: 'deliberative', access: 'edge' })
  @ApiRoute('Take a photo of at most 32 MiB, and discard it', { 200: PhotoDto })
  @ApiConsumes('multipart/form-data')
  @ApiBody({ required: false, schema: { properties: { file: { type: 'string', format: 'binary' } } } })
  async edgePhoto(@Req() { raw }: { raw: IncomingMessage }): Promise<PhotoDto> {
    let bytes = 0;
    const fits = await new Promise<boolean>((resolve) => {
      if (raw.readableEnded) resolve(true);
      raw.on('data', (chunk: Buffer) => (bytes += chunk.length) > MAX_PHOTO_BYTES && resolve(false));
      raw.once('close', () => resolve(true));
    });
    if (!fits) throw new Problem(413, `A photo must be at most ${MAX_PHOTO_BYTES} bytes.`);
    return { photo_id: randomUUID(), status: 'discarded' };
  }
}
