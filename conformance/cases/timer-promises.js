// The promise forms of timers settle within their callback's drain. An abort takes several microtask rounds to show.
const log = s => require('fs').writeSync(1, s + '\n');
const timers = require('timers/promises');
let round = 0;
(function count() { queueMicrotask(() => { if (++round < 12) count(); }); })();
const at = (name, p) => p.catch(error => log(`${round} ${name}: ${error.message}, ${error.cause.message}`));
const c = new AbortController(), live = { signal: new AbortController().signal };
at('sleep', timers.setTimeout(60000, null, { signal: c.signal }));
at('immediate', timers.setImmediate(null, { signal: c.signal }));
c.abort(new Error('stop'));
at('sleep, aborted before', timers.setTimeout(60000, null, { signal: c.signal }));
at('immediate, aborted before', timers.setImmediate(null, { signal: c.signal }));
const say = name => () => { log(name); process.nextTick(() => log(`tick after ${name}`)); };
timers.setImmediate(null, live).then(say('immediate with signal'));
timers.setImmediate().then(say('immediate'));
setImmediate(() => {
  log('plain immediate');
  timers.setTimeout(20, null, live).then(say('sleep with signal'));
  timers.setTimeout(20).then(say('sleep'));
  setTimeout(() => log('plain timer'), 20);
});
