// What Reactor, RxJava, coroutines and plain callbacks do together on one loop, written with Node's own calls.
const fs = require('fs');
const timers = require('timers/promises');
const log = s => fs.writeSync(1, s + '\n');
const emitOn = (queue, name, each) => {
  for (const n of [1, 2]) queue(() => { log(`${name} ${n}`); each(n); });
  queue(() => log(`${name} end`));
};

fs.stat('.', () => {
  setTimeout(() => log('plain timer'), 0);
  setTimeout(() => { log('rx timer'); process.nextTick(() => log('coroutine tick from rx timer')); }, 0);
  emitOn(setImmediate, 'reactor check', n => {
    queueMicrotask(() => log(`coroutine microtask from reactor ${n}`));
    process.nextTick(() => log(`rx tick from reactor ${n}`));
  });
  setImmediate(() => log('plain immediate'));
  emitOn(queueMicrotask, 'rx microtask', n => process.nextTick(() => log(`reactor tick from rx ${n}`)));
  emitOn(process.nextTick, 'flow tick', n => setImmediate(() => log(`rx immediate from flow ${n}`)));
  (async () => {
    log('async start');
    await null;
    log('async after await');
    await timers.setImmediate();
    log('async after immediate');
    await timers.setTimeout(200);
    log('async after delay');
    await new Promise(resolve => setImmediate(() => { log('reactor immediate from async'); resolve(); }));
    log('async end');
  })().then(() => log('plain then'));
  queueMicrotask(() => log('plain microtask'));
  process.nextTick(() => log('plain tick'));
  log('poll callback ends');
});
