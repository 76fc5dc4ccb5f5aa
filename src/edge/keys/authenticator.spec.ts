import { createHmac } from 'node:crypto';
import { parseSettings } from '../../../config/settings';
import { VirtualClock } from '../../../test/support/virtual-clock';
import { Authenticator } from './authenticator';
import { Keyring } from './keyring';

const clock = new VirtualClock();

function authenticator(env: Record<string, string>) {
  const { keys, server } = parseSettings(env);
  return new Authenticator(new Keyring(keys, clock), server);
}

function signed(secret: string, ageHours = 0) {
  const claims = `mac-1:+15555550123:${clock.now() / 1000 - ageHours * 3600}`;
  return {
    authorization: `Bearer ${btoa(`${claims}:${createHmac('sha256', secret).update(claims).digest('hex')}`)}`,
  };
}

it.each(['0.0.0.0', '::', '192.0.2.1', 'example.test'])(
  'with no keys and HOST %s, says what to set',
  (HOST) => {
    expect(() => authenticator({ HOST }).admit({ host: 'localhost' }, 'client')).toThrow(
      expect.objectContaining({ status: 401, message: expect.stringContaining('Set API_KEYS') }) as Error,
    );
  },
);

it.each(['localhost', '::1', '127.0.0.2'])('with no keys and HOST %s, is open', (HOST) => {
  expect(authenticator({ HOST }).admit({ host: 'localhost' }, 'admin')).toEqual({ role: 'admin' });
});

it('takes a signed edge token for edge routes only, and only while it is fresh', () => {
  const door = authenticator({ EDGE_SECRET: 'secret' });
  expect(door.admit(signed('secret', 30), 'edge')).toEqual({ role: 'edge', edgeAgentId: 'mac-1' });
  expect(() => door.admit(signed('secret'), 'client')).toThrow('This route needs');
  for (const headers of [signed('other'), signed('secret', 49), signed('secret', -2)]) {
    expect(() => door.admit(headers, 'edge')).toThrow('Send EDGE_SECRET');
  }
});
