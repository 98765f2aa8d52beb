// The error of a destroyed file stream waits until the file is closed.
const stream = require('fs').createReadStream(__filename);
for (const event of ['error', 'close']) stream.on(event, () => console.log(event));
process.once('beforeExit', () => setImmediate(() => {
  stream.destroy(new Error('late'));
  process.nextTick(() => console.log('tick'));
  queueMicrotask(() => console.log('microtask'));
}));
