// For-await over a file, to its end and to a break; over a missing file; and over a socket.
const fs = require('fs'), net = require('net');
const log = s => fs.writeSync(1, s + '\n');
async function read(name, stream, most) {
  for (const event of ['end', 'close']) {
    stream.on(event, () => {
      log(`${name} ${event}`);
      queueMicrotask(() => { log('microtask 1'); queueMicrotask(() => log('microtask 2')); });
    });
  }
  try {
    for await (const chunk of stream) {
      log(`${name} chunk of ${chunk.length}`);
      process.nextTick(log, 'tick');
      if (--most === 0) break;
    }
    log(`${name} left, destroyed ${name === 'socket' ? 'or not' : stream.destroyed}`);
  } catch {
    log(`${name} failed`);
  }
  if (!stream.closed) await new Promise(resolve => stream.on('close', resolve));
}
(async () => {
  const file = () => fs.createReadStream(__filename, { end: 9, highWaterMark: 4 });
  await read('file', file(), 9);
  await read('part', file(), 1);
  await read('missing', fs.createReadStream(__filename + '.missing'), 9);
  const server = net.createServer(peer => { peer.write('ping'); peer.on('data', () => peer.end()); server.close(); });
  server.listen(0, '127.0.0.1', () => {
    const socket = net.connect(server.address().port, '127.0.0.1');
    read('socket', socket, 9);
    socket.on('data', () => setImmediate(() => socket.write('bye')));
  });
})();
