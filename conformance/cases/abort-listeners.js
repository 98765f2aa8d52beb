// Abort listeners run inside abort(), once, in order. What one throws is uncaught on the next tick.
const log = s => require('fs').writeSync(1, s + '\n');
process.on('uncaughtException', error => log(`uncaught ${error.message}`));
const on = (signal, f) => signal.addEventListener('abort', f);
const c = new AbortController(), removed = () => log('removed');
on(c.signal, () => {
  log(`first: ${c.signal.aborted} ${c.signal.reason.message}`);
  c.signal.removeEventListener('abort', removed);
  on(c.signal, () => log('added by the first'));
  c.abort(new Error('again'));
});
on(c.signal, removed);
on(c.signal, () => { throw new Error('listener'); });
on(c.signal, () => log(`last: ${c.signal.reason.message}`));
process.nextTick(() => log('tick before'));
c.signal.throwIfAborted();
c.abort(new Error('why'));
log('abort returned');
on(c.signal, () => log('added after'));
try { c.signal.throwIfAborted(); } catch (error) { log(`thrown ${error.message}`); }
const lone = new AbortController();
on(lone.signal, () => on(lone.signal, () => log('added by the last')));
lone.abort();
