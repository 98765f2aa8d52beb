// The write's callback hears first, then the socket, both by nextTick. The socket then closes.
const log = s => require('fs').writeSync(1, s + '\n');
const net = require('net');
const server = net.createServer(peer => { peer.resume(); server.close(); }).listen(0, '127.0.0.1', () => {
  const socket = net.connect(server.address().port, '127.0.0.1', () => {
    socket.end();
    log(`write returned ${socket.write('late', error => log(`callback failed ${!!error}`)) === true}`);
    process.nextTick(() => log('tick'));
    setImmediate(() => log('immediate'));
  });
  socket.on('finish', () => log('finish')).on('error', () => log('error')).on('close', () => log('close'));
});
