import { BAD_SECRET, Receiver } from '../../channels/webhooks/receiver';
import type { Clock } from '../../runtime/clock';
import { type Finding, fail, ok } from './finding';

export async function probeWebhooks(url: string, secret: string | undefined, clock: Clock): Promise<Finding> {
  const receiver = Receiver.at(url, secret, clock);
  if (!receiver) return fail(BAD_SECRET);
  const failure = await receiver.ping();
  return failure ? fail(`To a signed ping, ${failure.cause}.`) : ok(`${receiver.host} took a signed ping.`);
}
