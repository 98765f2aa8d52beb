// Prints its loopback port, and echoes until its standard input ends.
'use strict';
const server = require('node:net').createServer({ noDelay: true }, (socket) => {
  socket.on('data', (data) => socket.write(data)).on('error', () => {});
});
server.listen(0, '127.0.0.1', () => console.log(String(server.address().port)));
process.stdin.on('end', () => process.exit()).resume();
