import 'reflect-metadata';
import { StartError } from '../../config/settings';
import { startDemo } from './start-demo';

async function main() {
  const demo = await startDemo({ port: process.env.PORT || '3000' });
  console.log(`
  twospeed demo: open ${demo.url}

  The server is the real one. The model is a slow script, the weather is made up,
  and nothing is kept. Ask for something, then interrupt it. Ctrl-C ends the demo.
`);
  let closing: Promise<void> | undefined;
  // Under npm, one Ctrl-C arrives twice.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(signal, () => void (closing ??= demo.close().then(() => process.exit(0))));
  }
}

main().catch((error: unknown) => {
  console.error(
    error instanceof StartError ? `${error.message}\nFor another port: PORT=3001 npm run demo` : error,
  );
  process.exit(1);
});
