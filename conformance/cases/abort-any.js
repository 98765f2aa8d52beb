// AbortSignal.any marks every dependent first, then calls the source's listeners, then theirs, oldest first.
const log = s => require('fs').writeSync(1, s + '\n');
const on = (signal, f) => signal.addEventListener('abort', f);
const say = (name, signal) => on(signal, () => log(`${name}: ${signal.reason.message}`));
const a = new AbortController(), b = new AbortController();
const older = AbortSignal.any([a.signal]), both = AbortSignal.any([b.signal, a.signal, a.signal]);
const nested = AbortSignal.any([both]), quiet = AbortSignal.any([a.signal]), onlyB = AbortSignal.any([b.signal]);
say('nested', nested);
say('both', both);
say('only b', onlyB);
on(older, () => { log('older'); say('quiet', quiet); });
on(a.signal, () => {
  log(`a, with nested aborted: ${nested.aborted}`);
  b.abort(new Error('b'));
  log(`made during the abort: ${AbortSignal.any([both]).reason.message}`);
});
say('b', b.signal);
a.abort(new Error('a'));
log(`first in the list wins: ${AbortSignal.any([b.signal, a.signal]).reason.message}`);
log(`of none: ${AbortSignal.any([]).aborted}`);
