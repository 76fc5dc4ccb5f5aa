import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv';
import addFormats from 'ajv-formats';
import { parse } from 'yaml';

export const asyncApi = parse(readFileSync(join(__dirname, '../../docs/asyncapi.yaml'), 'utf8')) as {
  channels: Record<string, { address: string; parameters?: { type: { enum: string[] } } }>;
};

const ajv = addFormats(new Ajv({ strict: false })).addSchema(asyncApi, 'api');

/** How a real message departs from docs/asyncapi.yaml. */
export function departures(channel: string, message: string, value: unknown, part = 'payload') {
  const valid = ajv.validate(`api#/channels/${channel}/messages/${message}/${part}`, value);
  return valid ? [] : [`${JSON.stringify(value)}: ${ajv.errorsText()}`];
}
