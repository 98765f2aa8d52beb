// AbortSignal.timeout is an unref'd timer: it takes its turn among the others, and keeps nothing alive.
const log = s => require('fs').writeSync(1, s + '\n');
setTimeout(() => log('timer before'), 20);
const signal = AbortSignal.timeout(20), either = AbortSignal.any([new AbortController().signal, signal]);
setTimeout(() => log(`timer after: ${signal.aborted}`), 20);
either.addEventListener('abort', () => log(`either: ${either.reason === signal.reason}`));
signal.addEventListener('abort', () => { log(signal.reason.name); process.nextTick(() => log('tick')); });
AbortSignal.timeout(60000).addEventListener('abort', () => log('never'));
