const process = require('node:process');

/** The far side of `Child.call`. The process ends with its parent. */
exports.serveParent = (methods) => {
  process.on('disconnect', () => process.exit(1));
  process.on('message', async ({ id, method, args }) => {
    try {
      process.send({ id, result: await methods[method](...args) });
    } catch (error) {
      process.send({ id, error: String(error?.stack ?? error) });
    }
  });
};
