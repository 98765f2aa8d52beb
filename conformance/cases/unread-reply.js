// A client ignores the reply. A socket that is neither reading nor writing does not keep the loop alive.
const net = require('net');
const HOST = '127.0.0.1';
const server = net.createServer(peer => { peer.resume(); server.close(); peer.end('reply'); }).listen(0, HOST, () => {
  const socket = net.connect(server.address().port, HOST).end('request');
  for (const event of ['end', 'close']) socket.on(event, () => console.log(event));
});
process.once('beforeExit', () => console.log('ran dry'));
