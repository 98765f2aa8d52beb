// Closing a server gives the loop one more turn.
process.once('beforeExit', () => {
  console.log('first beforeExit');
  const server = require('net').createServer().listen(0, '127.0.0.1', () => {
    server.close();
    setImmediate(() => console.log('unrefd immediate')).unref();
    process.once('beforeExit', () => console.log('second beforeExit'));
  });
});
