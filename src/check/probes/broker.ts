import type { BrokerSettings } from '../../../config/settings/broker';
import { diagnose } from '../../broker/broker-link';
import { Session } from '../../broker/session';
import { type Clock, within } from '../../runtime/clock';
import { causeOf } from '../../runtime/log';
import { type Finding, fail, off, ok } from './finding';

const TIMEOUT_MS = 15_000;

/** Logs in, and checks that the exchange exists. It declares and publishes nothing. */
export async function probeBroker(
  { address, exchange, url }: BrokerSettings,
  clock: Clock,
): Promise<Finding> {
  if (!address) return off('To use RabbitMQ, set RMQ_HOST or RMQ_URL.');
  const { host } = new URL(address);
  const session = new Session(address, clock);
  const logIn = async (): Promise<Finding> => {
    await session.open();
    await session.onChannel((channel) => channel.checkExchange(exchange));
    return ok(`RabbitMQ at ${host} took the login, and has the exchange ${exchange}.`);
  };
  const advice = `Start it, or check ${url ? 'RMQ_URL' : 'RMQ_HOST'}`;
  try {
    return (
      (await within(clock, TIMEOUT_MS, logIn())) ?? fail(`RabbitMQ at ${host} did not answer. ${advice}.`)
    );
  } catch (error) {
    const cause = causeOf(error);
    return fail(`RabbitMQ at ${host}: ${diagnose(cause) ?? `${cause}. ${advice}`}.`);
  } finally {
    await session.close();
  }
}
