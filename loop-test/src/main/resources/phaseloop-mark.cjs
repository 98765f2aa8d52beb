// Records where a Node program's steps run, so that Phaseloop's test kit can check a port of it.
//
//   const { mark } = require('./phaseloop-mark.cjs');   // before anything else
//   mark('loaded');
//
// When main.js exits, main.recording is written beside it, or the file that PHASELOOP_RECORDING names.
// It needs Node 22 or later, and nothing else. It queues no job of its own.
'use strict';

const { createHook, executionAsyncResource, asyncWrapProviders } = require('node:async_hooks');
const { writeFileSync } = require('node:fs');
const path = require('node:path');
const { promiseHooks } = require('node:v8');
const { isMainThread } = require('node:worker_threads');

if (!isMainThread) throw new Error('phaseloop-mark records one event loop. Load it on the main thread only.');

const FORMAT_VERSION = 1;
const JOBS = new Map([['TickObject', 'nextTick'], ['Microtask', 'microtask']]);
const PHASES = new Map([['Timeout', 'timers'], ['Immediate', 'check']]);
const JOB_PLUMBING = /^node:(async_hooks|internal\/async_hooks|internal\/process\/task_queues)$/;

const types = new WeakMap();
const marks = [];
const firstDrain = newDrain('main');
let drain = firstDrain;
let queue = 'callback';
let outermostId = null;
let exiting = false;

// A drain is one callback and the jobs that run after it. Its counts mean nothing to a port once they include Node's own.
function newDrain(phase) {
  return { phase, nextTick: 0, microtask: 0, counted: phase !== 'poll' };
}

function isIo(type) {
  return type !== 'PROMISE' && type in asyncWrapProviders;
}

function isQueuedByNode() {
  const { prepareStackTrace, stackTraceLimit } = Error;
  try {
    Error.prepareStackTrace = (error, frames) => frames.map((frame) => frame.getFileName() ?? '');
    Error.stackTraceLimit = 12;
    const caller = new Error().stack.find((file) => file !== __filename && !JOB_PLUMBING.test(file));
    return caller?.startsWith('node:') ?? true;
  } finally {
    Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  }
}

function beginJob(kind) {
  queue = kind;
  drain[kind]++;
}

createHook({
  init(id, type, triggerId, resource) {
    types.set(resource, type);
    if (drain.counted && (isIo(type) || (JOBS.has(type) && isQueuedByNode()))) drain.counted = false;
  },
  before(id) {
    const type = types.get(executionAsyncResource());
    if (outermostId !== null || queue !== 'callback') return;
    if (JOBS.has(type)) beginJob(JOBS.get(type));
    else if (PHASES.has(type) || isIo(type)) drain = newDrain(PHASES.get(type) ?? 'poll');
    else return;
    outermostId = id;
  },
  after(id) {
    if (id !== outermostId) return;
    outermostId = null;
    queue = 'callback';
  },
}).enable();

promiseHooks.createHook({
  before: () => beginJob('microtask'),
  after: () => { queue = 'callback'; },
});

process.prependListener('beforeExit', () => { drain = newDrain('main'); });

process.prependListener('exit', () => {
  drain = newDrain('main');
  queue = 'callback';
  exiting = true;
  save();
});

function quote(label) {
  const escape = (char) => (char === '"' || char === '\\' ? char : char.charCodeAt(0).toString(8).padStart(3, '0'));
  return `"${label.replace(/["\\\x00-\x1f\x7f-\x9f]/g, (char) => `\\${escape(char)}`)}"`;
}

function format({ drain, queue, ticks, microtasks, label }) {
  const counts = (drain.counted ? [ticks, microtasks] : ['-', '-']).map((count) => String(count).padStart(3));
  return [drain.phase.padEnd(6), queue.padEnd(9), ...counts, quote(label)].join(' ');
}

function save() {
  // An ES module runs among the jobs of Node's loader.
  if (process.mainModule === undefined) firstDrain.counted = false;
  const { dir, name } = path.parse(process.argv[1] ?? 'main');
  const lines = [
    `phaseloop-recording ${FORMAT_VERSION}`,
    `# Node ${process.version}. Columns: phase, queue, nextTicks, microtasks, label.`,
    ...marks.map(format),
    `end ${marks.length}`,
  ];
  writeFileSync(process.env.PHASELOOP_RECORDING || path.join(dir, `${name}.recording`), `${lines.join('\n')}\n`);
}

/** Notes that the program has come to this step. The port calls `log.record(label)` at the same one. */
exports.mark = function mark(label) {
  marks.push({ drain, queue, ticks: drain.nextTick, microtasks: drain.microtask, label: String(label) });
  if (exiting) save();
};
