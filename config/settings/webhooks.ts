import { HTTP_URL, Setting, TEXT, secret } from '../setting';

export class WebhookSettings {
  @Setting(
    'WEBHOOK_URL',
    secret(HTTP_URL),
    'Where to POST each `bubble`, `turn`, `approval` and `handover` event.',
  )
  readonly url: string | undefined = undefined;

  @Setting(
    'WEBHOOK_SECRET',
    secret(TEXT),
    'The signing secret: `whsec_`, then base64. No webhook is sent without it.',
  )
  readonly secret: string | undefined = undefined;
}
