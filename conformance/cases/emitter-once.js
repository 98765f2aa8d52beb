// events.once: its outcome, its microtask rounds, and the listeners that it leaves.
const log = s => require('fs').writeSync(1, s + '\n');
const { EventEmitter, once } = require('events');
let round;
const count = () => queueMicrotask(() => { if (++round < 8) count(); });
function attempt(name, signal, act) {
  for (const later of [false, true]) setImmediate(() => {
    const e = new EventEmitter(), c = new AbortController();
    if (signal === 'aborted') c.abort(new Error('early'));
    const go = () => { round = 0; count(); act(e, c); };
    const say = what => log(`${name}${later ? ' later' : ''}: ${what} in round ${round}, ${e.eventNames().length} events`);
    const p = once(e, 'x', signal ? { signal: c.signal } : {});
    p.then(([v]) => say(v), error => say(error.cause ? `abort ${error.cause.message}` : error.message));
    if (later && signal !== 'aborted') Promise.resolve().then(() => {}).then(go); else go();
  });
}
attempt('event', null, e => e.emit('x', 1));
attempt('error', null, e => e.emit('error', new Error('broken')));
attempt('event with signal', 'live', (e, c) => { e.emit('x', 2); c.abort(); });
attempt('abort', 'live', (e, c) => c.abort(new Error('stop')));
attempt('aborted before', 'aborted', () => {});
