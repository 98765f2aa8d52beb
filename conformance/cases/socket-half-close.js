// A client writes and ends before it has connected. The server answers after the client's end.
const log = s => require('fs').writeSync(1, s + '\n');
const net = require('net');
const server = net.createServer({ allowHalfOpen: true }, peer => {
  server.close(() => log('server close'));
  peer.on('data', data => log(`server data ${data}`));
  peer.on('end', () => { log('server end'); peer.end('pong'); });
}).listen(0, '127.0.0.1', () => {
  const socket = net.connect(server.address().port, '127.0.0.1', () => {
    log('connect');
    process.nextTick(() => log('tick after connect'));
    setImmediate(() => log('immediate after connect'));
  });
  socket.write('ping', () => log('written'));
  socket.end();
  socket.on('finish', () => log('finish')).on('data', data => log(`data ${data}`));
  socket.on('end', () => log('end')).on('close', () => log('close'));
});
