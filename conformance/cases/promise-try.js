// Promise.try calls at once, and costs what an async function does.
const log = s => require('fs').writeSync(1, s + '\n');
let round = 0;
(function count() { queueMicrotask(() => { if (++round < 8) count(); }); })();
const at = (name, p) => p.then(() => log(`${round} ${name}`), error => log(`${round} ${name}: ${error.message}`));
at('returns promise', Promise.try(() => Promise.resolve()));
at('returns value', Promise.try(() => log('called')));
at('throws', Promise.try(() => { throw new Error('thrown'); }));
at('finally waits', Promise.resolve().finally(() => Promise.resolve().then(() => {})));
log('main');
