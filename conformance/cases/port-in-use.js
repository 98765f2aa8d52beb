// A bind failure is a nextTick, like 'listening'.
const log = s => require('fs').writeSync(1, s + '\n');
const net = require('net');
const first = net.createServer().listen(0, '127.0.0.1', () => setImmediate(() => {
  const second = net.createServer().listen(first.address().port, '127.0.0.1');
  queueMicrotask(() => log('microtask'));
  second.on('listening', () => log('listening')).on('close', () => log('close'));
  second.on('error', () => { log('error'); first.close(); });
  log('after listen');
}));
