// What each random program can call, as in Script.java. Reads the programs as JSON, and prints a trace for each.
'use strict';
const { EventEmitter, on } = require('node:events');

let trace, ticks, ticksLeft, cells, shared;

function tick() {
  ticks++;
  if (--ticksLeft > 0) queueMicrotask(tick);
}
function log(entry) {
  trace.push(`${entry}@${ticks}`);
  if (ticksLeft === 0) queueMicrotask(tick);
  ticksLeft = 12;
}
const describe = (failure) => (failure instanceof TypeError && /throw/.test(failure.message) ? 'injected' : failure.message);
const boom = (id) => new Error(`boom${id}`);
const note = (id, value) => (log(`${id}=${value}`), value);
const small = (value) => Math.trunc(value) % 1000 | 0;
const mix = (a, b, c, d, e) => small(a + 3 * small(b) + 5 * small(2 * c) + 7 * d.length + (e === null ? 11 : e.value));
const cell = (index) => Math.abs(index) % cells.length;

class Box {
  constructor(a, b, c) {
    this.value = small(a + 2 * small(b) + (c === null ? 0 : c.value));
    log(`box${this.value}`);
  }
}

class Resource {
  constructor(id, fails) {
    Object.assign(this, { id, fails });
    log(`open${id}`);
  }
  close() {
    log(`close${this.id}`);
    if (this.fails) throw boom(this.id);
  }
}

const now = (value) => Promise.resolve(value);
const soon = (value) => Promise.resolve().then(() => {}).then(() => value);
const afterTick = (value) => new Promise((resolve) => process.nextTick(resolve, value));
const afterImmediate = (value) => new Promise((resolve) => setImmediate(resolve, value));
const failing = (id, value) => (value % 3 === 0 ? Promise.reject(boom(id)) : now(value));
const failingSoon = (id, value) => soon(value).then(() => { if (value % 2 === 0) throw boom(id); return value; });

function watch(id, promise) {
  promise.then((value) => log(`${id}:${value}`), (failure) => log(`${id}!${describe(failure)}`));
}
function watchNext(id, promise) {
  promise.then((next) => log(`${id}:${next.done ? 'end' : next.value}`), (failure) => log(`${id}!${describe(failure)}`));
}

function counter(id, count, closeFails) {
  let given = 0;
  return {
    [Symbol.asyncIterator]() { return this; },
    next() {
      log(`next${id}`);
      return given < count ? now({ value: given++, done: false }) : soon({ done: true });
    },
    return() {
      log(`return${id}`);
      return closeFails ? Promise.reject(boom(id)) : afterTick({ done: true });
    },
  };
}

function emitted(id, fails) {
  const emitter = new EventEmitter();
  const values = on(emitter, 'value', { close: ['close'] });
  emitter.emit('value', 1);
  setImmediate(() => {
    emitter.emit('value', 2);
    emitter.emit('value', 3);
    log(`listeners${emitter.listenerCount('value')}`);
    if (fails && emitter.listenerCount('error') > 0) emitter.emit('error', boom(id));
    emitter.emit('close');
  });
  return values;
}

const programs = JSON.parse(require('node:fs').readFileSync(0, 'utf8'));
process.on('unhandledRejection', (failure) => log(`unhandled!${describe(failure)}`));
process.on('rejectionHandled', () => {});
process.on('beforeExit', () => {
  if (trace) console.log(trace.join(' '));
  if (programs.length === 0) return;
  setImmediate(() => {
    [trace, ticks, ticksLeft, cells, shared] = [[], 0, 0, [1, 2, 3], 0];
    eval(programs.shift());
  });
});
