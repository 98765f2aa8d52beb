// The ops of the `context` level: AsyncLocalStorage, abort signals, emitters and the error handlers.
'use strict';
const { AsyncLocalStorage } = require('node:async_hooks');
const { EventEmitter, once } = require('node:events');
const timers = require('node:timers/promises');

EventEmitter.defaultMaxListeners = 0;
const variables = { a: new AsyncLocalStorage(), b: new AsyncLocalStorage() };

exports.seen = () => Object.entries(variables)
  .map(([name, variable]) => (variable.getStore() ? ` ${name}=${variable.getStore()}` : ''))
  .join('');

// With --no-unwinding an exception goes to the handler without passing through Node's own frames. `record` compares the
// two traces, to find the programs that show what those frames leave undone.
const unwinds = !process.argv.includes('--no-unwinding');
const report = (error) => process.emit('uncaughtException', error);
const catching = (onError) => (action) => (unwinds ? action : (...values) => {
  try {
    action(...values);
  } catch (error) {
    onError(error);
  }
});
exports.topLevel = catching(report);
const abortListener = catching((error) => process.nextTick(report, error));
const reportRejection = (error) => process.listenerCount('unhandledRejection') === 1 && report(error);
if (!unwinds) process.on('unhandledRejection', reportRejection);

const HANDLER_EVENTS = { uncaught: 'uncaughtException', unhandled: 'unhandledRejection', handled: 'rejectionHandled' };

exports.ops = ({ record, run, describe, promises }) => {
  const snapshots = new Map();
  const controllers = new Map();
  const signals = new Map();
  const abortListeners = new Map();
  const emitters = { e1: new EventEmitter(), e2: new EventEmitter() };
  const listeners = new Map();
  const hooks = new Map();
  const calls = new Map();
  // Every signal stays reachable, so that the garbage collector has no say.
  const allSignals = [];

  // Only the first two calls perform the body, which ends any recursion.
  function hear(op, what) {
    record(`${op.id}:${what}`);
    calls.set(op.id, (calls.get(op.id) ?? 0) + 1);
    if (calls.get(op.id) <= 2) run(op.do);
  }

  // A signal that does not exist (yet) stands for one that is never aborted.
  const signal = (id) => signals.get(id) ?? new AbortController().signal;
  const options = (op) => (op.signal ? { signal: signal(op.signal) } : {});
  function define(op, made) {
    signals.set(op.id, made);
    allSignals.push(made);
  }

  function listen(op) {
    const listener = (value) => hear(op, describe(value));
    emitters[op.emitter][op.op](op.event, listener);
    listeners.set(op.id, () => emitters[op.emitter].off(op.event, listener));
  }
  const removeListener = (op) => listeners.get(op.target)?.();
  const eventsOf = (emitter) => emitter.eventNames().filter((name) => name !== 'newListener');
  const counts = (emitter) => eventsOf(emitter).map((name) => `${name}*${emitter.listenerCount(name)}`).join();

  for (const [name, emitter] of Object.entries(emitters)) {
    emitter.on('newListener', (event) => hooks.has(name) && hear(hooks.get(name), `${event}:${counts(emitter)}`));
  }

  return {
    with: (op) => variables[op.variable].run(op.value, () => run(op.do)),
    snapshot: (op) => snapshots.set(op.id, AsyncLocalStorage.snapshot()),
    restore: (op) => snapshots.get(op.target)?.(() => run(op.do)),

    handler: (op) => process.on(HANDLER_EVENTS[op.id], (what) => hear(op, op.id === 'handled' ? 'late' : describe(what))),
    throw(op) {
      throw new Error(op.id);
    },
    try(op) {
      try {
        run(op.do);
      } catch (error) {
        record(`${op.id}:${describe(error)}`);
      }
    },

    controller(op) {
      controllers.set(op.id, new AbortController());
      define(op, controllers.get(op.id).signal);
    },
    abortedSignal: (op) => define(op, AbortSignal.abort(new Error(op.id))),
    timeoutSignal: (op) => define(op, AbortSignal.timeout(op.ms)),
    anySignal: (op) => define(op, AbortSignal.any(op.of.map(signal))),
    abort: (op) => controllers.get(op.target)?.abort(op.id && new Error(op.id)),
    onAbort(op) {
      const target = signal(op.signal);
      const listener = abortListener(() => hear(op, describe(target.reason)));
      target.addEventListener('abort', listener);
      abortListeners.set(op.id, () => target.removeEventListener('abort', listener));
    },
    offAbort: (op) => abortListeners.get(op.target)?.(),
    inspectSignal: (op) => record(`${op.id}:${signal(op.signal).aborted ? describe(signal(op.signal).reason) : 'live'}`),
    sleep: (op) => promises.set(op.id, timers.setTimeout(op.ms, undefined, options(op))),
    nextImmediate: (op) => promises.set(op.id, timers.setImmediate(undefined, options(op))),

    on: listen,
    once: listen,
    prependListener: listen,
    prependOnceListener: listen,
    off: removeListener,
    unregister: removeListener,
    removeAllListeners(op) {
      const emitter = emitters[op.emitter];
      (op.event ? [op.event] : eventsOf(emitter)).forEach((event) => emitter.removeAllListeners(event));
    },
    emit: (op) => record(`${op.id}:${emitters[op.emitter].emit(op.event, new Error(op.id))}`),
    nextEvent(op) {
      const next = once(emitters[op.emitter], op.event, options(op));
      promises.set(op.id, next.then(([value]) => record(`${op.id}:${describe(value)}`)));
    },
    inspectEmitter: (op) => record(`${op.id}:${counts(emitters[op.emitter])}`),
    newListener: (op) => hooks.set(op.emitter, op),
  };
};
