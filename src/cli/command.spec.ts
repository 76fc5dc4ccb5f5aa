import { readCommand } from './command';

describe('readCommand', () => {
  it('prefers options to the environment, and names the conversation for its speaker', () => {
    const env = { TWOSPEED_URL: 'http://127.0.0.1:1', TWOSPEED_KEY: 'k' };
    expect(readCommand(['chat', '-s', 'Ana', '--url=http://127.0.0.1:2'], env)).toEqual({
      name: 'chat',
      options: { url: 'http://127.0.0.1:2', key: 'k', speaker: 'Ana', conversation: 'chat:Ana' },
    });
  });

  it.each([
    [['check'], { scenarios: false }],
    [['check', '--scenarios'], { scenarios: true }],
    [['check', '--scenarios', 'mine.yaml'], { scenarios: true, file: 'mine.yaml' }],
    [['check', '--scenarios=mine.yaml'], { scenarios: true, file: 'mine.yaml' }],
  ])('reads %j', (args, options) => {
    expect(readCommand(args, {})).toEqual({ name: 'check', options });
  });

  it.each([
    [[], 'Name a command'],
    [['talk'], '"talk" is not a command'],
    [['chat', '--colour'], "Unknown option '--colour'"],
    [['chat', '--url'], 'argument missing'],
    [['chat', 'hello'], 'pipe it in'],
    [['chat', '--speaker='], '--speaker must have 1 to 200'],
    [['chat', '-c', 'x'.repeat(201)], '--conversation must have 1 to 200'],
    [['serve', '--key', 'k'], 'from the environment'],
    [['check', '--url', 'http://127.0.0.1:1'], 'from the environment'],
    [['check', 'mine.yaml'], '--scenarios FILE'],
    [['check', '--scenarios', 'a.yaml', 'b.yaml'], '--scenarios FILE'],
    [['check', '--scenarios='], '--scenarios FILE'],
    [['chat', '--scenarios'], 'belongs to check'],
  ])('says what is wrong with %j', (args, problem) => {
    expect(readCommand(args, {})).toEqual({ name: 'misuse', problem: expect.stringContaining(problem) });
  });
});
