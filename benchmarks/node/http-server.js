// Prints its loopback port, and answers each request from a promise until its standard input ends.
'use strict';
const server = require('node:http').createServer((request, response) => {
  response.sendDate = false;
  Promise.resolve('hello').then((text) => response.end(text));
});
server.listen(0, '127.0.0.1', () => console.log(String(server.address().port)));
process.stdin.on('end', () => process.exit()).resume();
