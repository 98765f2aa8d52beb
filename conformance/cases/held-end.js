// Data and the peer's end are both waiting when the data listener is added.
const net = require('net');
const HOST = '127.0.0.1';
const server = net.createServer(peer => { server.close(); peer.unref().end('x'); }).listen(0, HOST, () => {
  const socket = net.connect(server.address().port, HOST).on('end', () => console.log('end'));
  process.once('beforeExit', () => socket.on('data', () => {
    console.log('data');
    process.nextTick(() => console.log('tick'));
  }));
});
