// The original of version-1.recording, which stays as it is: every later kit must go on reading that file.
const { mark } = require('../../../main/resources/phaseloop-mark.cjs');
const fs = require('node:fs');

mark('start');
process.nextTick(() => mark('tick'));
Promise.resolve(1)
  .then((n) => Promise.resolve(n))
  .then(() => {
    mark('loaded');
    process.nextTick(() => mark('late tick'));
  });
queueMicrotask(() => mark('job'));
setImmediate(() => {
  mark('say "é"\\\n');
  setTimeout(() => {
    Promise.all([Promise.resolve(1), Promise.resolve(2)]).then(() => mark('all'));
    setImmediate(() => {
      console.log('a tick of Node\'s own');
      Promise.resolve().then(() => mark('logged'));
      setImmediate(() => fs.readFile(__filename, () => mark('read')));
    });
  }, 5);
});
