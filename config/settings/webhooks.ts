import { HTTP_URL, Setting, TEXT, secret } from '../setting';

export class WebhookSettings {
  @Setting(
    'WEBHOOK_URL',
    secret(HTTP_URL),
    'Each `bubble`, `turn`, `approval` and `handover` event is POSTed here.',
  )
  readonly url: string | undefined = undefined;

  @Setting(
    'WEBHOOK_SECRET',
    secret(TEXT),
    'Signs them, as Standard Webhooks says: `whsec_` and then base64. Nothing is sent without it.',
  )
  readonly secret: string | undefined = undefined;
}
