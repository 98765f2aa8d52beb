// 'connection' sees the context of listen(), an accepted socket none, and 'error' that of whoever destroyed it.
const net = require('net');
const HOST = '127.0.0.1';
const local = new (require('async_hooks').AsyncLocalStorage)();
const see = what => console.log(what, local.getStore() ?? null);
const server = net.createServer(peer => {
  see('connection');
  server.close();
  peer.on('error', () => see('error')).on('close', () => see('close')).on('data', () => {
    see('data');
    local.run('destroyer', () => peer.destroy(new Error('enough')));
  });
});
local.run('listen', () => server.listen(0, HOST, () => net.connect(server.address().port, HOST).write('x')));
