import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';

export class OkDto {
  @ApiProperty({ enum: ['ok'] }) status!: 'ok';
}

export class ReadinessDto {
  @ApiProperty({ enum: ['ready'] }) status!: 'ready';
  @ApiProperty({ enum: ['up'] }) database!: 'up';
  @ApiProperty({
    enum: ['off', 'untried', 'up', 'unreachable', 'rejected', 'broken'],
    description: 'How the last call went. `rejected` is a wrong key or model name, or no quota.',
  })
  model!: string;
  @ApiProperty({ description: '`off`, or the state of the connection.', example: 'off' }) broker!: string;
  @ApiProperty({
    type: 'object',
    additionalProperties: { type: 'string', enum: ['connecting', 'up', 'down'] },
  })
  mcp!: Record<string, string>;
  @ApiPropertyOptional({ enum: ['on', 'no_model'] }) reflections?: string;
  @ApiPropertyOptional({
    enum: ['standby', 'connecting', 'up', 'unreachable', 'rejected', 'conflict'],
    description: '`standby`: another instance polls. `conflict`: another program takes the updates.',
  })
  telegram?: string;
  @ApiPropertyOptional({
    enum: ['standby', 'untried', 'up', 'unreachable', 'rejected', 'bad_secret'],
    description: '`standby`: another instance sends them.',
  })
  webhooks?: string;
}
