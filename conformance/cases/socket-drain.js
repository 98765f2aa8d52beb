// A write too large for the system's buffers. 'drain' comes before the write's callback.
const log = s => require('fs').writeSync(1, s + '\n');
const net = require('net');
const server = net.createServer(peer => { peer.resume(); server.close(); }).listen(0, '127.0.0.1', () => {
  const socket = net.connect(server.address().port, '127.0.0.1', () => {
    log(`small write ${socket.write('x')}`);
    log(`large write ${socket.write(Buffer.alloc(1 << 25), () => { log('written'); socket.end(); })}`);
  });
  socket.on('drain', () => log('drain')).on('finish', () => log('finish'));
  socket.on('end', () => log('end')).on('close', () => log('close'));
});
