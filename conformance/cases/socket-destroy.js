// Destroying the last connection of a closed server, with a write still queued.
const log = s => require('fs').writeSync(1, s + '\n');
const net = require('net');
const server = net.createServer(peer => {
  server.close(() => log('server close'));
  peer.on('error', () => log('error')).on('close', () => log('close'));
  peer.write(Buffer.alloc(1 << 25));
  peer.write('queued', error => log(`queued write failed ${!!error}`));
  peer.destroy(new Error('enough'));
  peer.write('late', error => log(`late write failed ${!!error}`));
  process.nextTick(() => log('tick'));
  setImmediate(() => log('immediate'));
}).listen(0, '127.0.0.1', () => net.connect(server.address().port, '127.0.0.1').on('error', () => {}).resume());
