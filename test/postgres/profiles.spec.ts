import { Deployment } from '../support/deployment';
import { useJsonFiles } from '../support/json-files';

jest.setTimeout(120_000);

const file = useJsonFiles();
const key = 'an-admin-key-for-tests';

it('a profile that either instance is given holds on both, and after its owner has gone', async () => {
  const PROFILES = file({ butler: { PERSONA: 'A butler.' }, pirate: { PERSONA: 'A pirate.' } });
  const env = { ADMIN_KEYS: key, PROFILES, PROFILE_SPLIT: 'butler:100' };
  const deployment = await Deployment.create('postgres', env);
  try {
    const [a, b] = await Promise.all([deployment.start(), deployment.start()]);
    const [onA, onB] = [a.chat({}, { id: 'ana', key }), b.chat({}, { id: 'ana', key })];
    const voice = () => /Your voice: (.*)/.exec(deployment.model.answers.at(-1)!.system)![1];
    await onA.ask('the river was grey');
    expect([voice(), (await onB.view()).profile]).toEqual(['A butler.', 'butler']);
    await onB.ask('the sky was too', { profile: 'pirate' });
    expect([voice(), (await onA.view()).profile]).toEqual(['A pirate.', 'pirate']);
    await a.kill('SIGTERM');
    await onB.ask('and so was the road');
    expect([voice(), deployment.senderOf(deployment.model.answers.at(-1)!) === b]).toEqual([
      'A pirate.',
      true,
    ]);
  } finally {
    await deployment.close();
  }
});
