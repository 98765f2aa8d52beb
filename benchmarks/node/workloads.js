// Node's side of the comparisons. Usage: node workloads.js NAME SIZE WARM_UP_SECONDS MEASURE_SECONDS
// Prints the median nanoseconds per operation. The Java benchmarks of the same names say what each does.
'use strict';
const EventEmitter = require('node:events');
const fs = require('node:fs'), net = require('node:net'), readline = require('node:readline');
const { pipeline } = require('node:stream/promises');
const [name, sizeText, warmUpSeconds, measureSeconds] = process.argv.slice(2);
const size = Number(sizeText);
const MILLION = 1_000_000;
const now = () => Number(process.hrtime.bigint());

// Four functions of different shapes, as the Java side has four classes.
let sum = 0;
const callbacks = (step) => [
  () => { sum += 1; step(); }, () => { sum ^= 2; step(); }, () => { sum -= 3; step(); }, () => { sum |= 4; step(); },
];
const handlers = [(v) => v, (v) => (sum++, v), (v) => (sum ^= 2, v), (v) => (sum--, v)];
const duration = (i) => 1 + (i * 7919) % size;

// Each round of `size` callbacks is queued by the last callback of the round before.
const rounds = (defer) => (done) => {
  let left = MILLION, leftInRound = 0;
  const tasks = callbacks(() => { if (--leftInRound === 0) next(); });
  function next() {
    if (left === 0) return done(MILLION);
    for (leftInRound = 0; leftInRound < size; leftInRound++) defer(tasks[--left & 3]);
  }
  next();
};

const chain = (defer) => (done) => {
  let left = MILLION;
  const tasks = callbacks(() => (left-- > 0 ? defer(tasks[left & 3]) : done(MILLION)));
  tasks[0]();
};
const queued = size === 1 ? chain : rounds;

// Made on first use, which is in the warm-up.
const LINES = 500_000;
let folder;
function logFolder() {
  if (!folder) {
    folder = fs.mkdtempSync(`${require('node:os').tmpdir()}/phaseloop`);
    process.on('exit', () => fs.rmSync(folder, { recursive: true }));
    const line = (_, i) => `2026-01-01T00:00:00Z ${i % size ? 'INFO' : 'ERROR'} request ${i} was served from the cache of the edge\n`;
    fs.writeFileSync(`${folder}/from`, Array.from({ length: LINES }, line).join(''));
  }
  return folder;
}

const workloads = {
  nextTick: queued(process.nextTick),
  microtask: queued(queueMicrotask),
  immediate(done) {
    const timer = setTimeout(() => {}, 3_600_000);
    rounds(setImmediate)((count) => { clearTimeout(timer); done(count); });
  },
  timerCancel(done) {
    const tasks = callbacks(() => {}), timers = new Array(MILLION);
    for (let i = 0; i < MILLION; i++) timers[i] = setTimeout(tasks[i & 3], 60_000 + duration(i));
    for (let i = 0; i < MILLION; i++) clearTimeout(timers[i]);
    done(MILLION);
  },
  timerFire(done) {
    let left = MILLION, waited = 0;
    const tasks = callbacks(() => { if (--left === 0) done(MILLION, waited); });
    for (let i = 0; i < MILLION; i++) setTimeout(tasks[i & 3], duration(i));
    const start = now();
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, size + 1);
    waited = now() - start;
  },
  async promiseChain(done) {
    for (let left = MILLION; left > 0; left -= size) {
      let resolve, link = new Promise((r) => { resolve = r; });
      for (let i = 0; i < size; i++) link = link.then(handlers[i & 3]);
      resolve('value');
      await link;
    }
    done(MILLION);
  },
  async promiseAll(done) {
    for (let left = MILLION / 10; left > 0; left--) {
      const inputs = new Array(size);
      for (let i = 0; i < size; i++) inputs[i] = Promise.resolve('value');
      await Promise.all(inputs);
    }
    done(MILLION / 10);
  },
  async promiseAllPending(done) {
    for (let left = MILLION / 10; left > 0; left--) {
      const gate = Promise.withResolvers(), inputs = new Array(size);
      for (let i = 0; i < size; i++) inputs[i] = gate.promise.then(handlers[i & 3]);
      const all = Promise.all(inputs);
      gate.resolve('value');
      await all;
    }
    done(MILLION / 10);
  },
  async awaitLoop(done) {
    for (let i = 0; i < MILLION; i++) await Promise.resolve('value');
    done(MILLION);
  },
  async asyncCalls(done) {
    const functions = [
      async (v) => await Promise.resolve(v), async (v) => (sum++, await Promise.resolve(v)),
      async (v) => (sum ^= 2, await Promise.resolve(v)), async (v) => (sum--, await Promise.resolve(v)),
    ];
    for (let i = 0; i < MILLION; i++) await functions[i & 3]('value');
    done(MILLION);
  },
  async generatedValues(done) {
    async function* values() { for (let i = 0; i < MILLION; i++) yield 'value'; }
    for await (const value of values()) sum += value.length;
    done(MILLION);
  },
  emitterOnce(done) {
    const listeners = callbacks(() => {}), kept = new Array(1024);
    for (let i = 0; i < MILLION; i++) {
      const emitter = kept[i & 1023] = new EventEmitter();
      emitter.once('text', listeners[i & 3]);
      emitter.emit('text', 'value');
    }
    done(MILLION);
  },
  tcpTransfer(done) {
    const totalKiB = 256 * 1024, block = Buffer.alloc(size * 1024);
    const server = net.createServer((peer) => peer.on('data', () => {})).listen(0, '127.0.0.1', () => {
      const client = net.connect({ port: server.address().port, host: '127.0.0.1', noDelay: true });
      let left = totalKiB / size;
      const fill = () => {
        while (left-- > 0) if (!client.write(block)) return;
        client.end();
      };
      client.on('connect', fill).on('drain', fill).on('close', () => server.close(() => done(totalKiB)));
    });
  },
  async filterLines(done) {
    await pipeline(fs.createReadStream(`${logFolder()}/from`), async function* (input) {
      for await (const line of readline.createInterface({ input, crlfDelay: Infinity })) {
        if (line.includes('ERROR')) yield line + '\n';
      }
    }, fs.createWriteStream(`${logFolder()}/to`));
    done(LINES);
  },
  // SIZE is 1 for a loop that is kept busy, otherwise 0.
  timeoutChain(done) {
    let left = 200;
    const tick = () => (left-- > 0 ? setTimeout(tick, 1) : done(200));
    const spin = () => left >= 0 && setImmediate(spin);
    tick();
    if (size) spin();
  },
};

async function sample(seconds) {
  const samples = [];
  for (const end = now() + seconds * 1e9; now() < end || samples.length < 3;) {
    await new Promise(setImmediate);
    const start = now();
    samples.push(await new Promise((resolve) => {
      workloads[name]((count, waited = 0) => resolve((now() - start - waited) / count));
    }));
  }
  return samples.sort((a, b) => a - b)[samples.length >> 1];
}

sample(warmUpSeconds).then(() => sample(measureSeconds)).then(console.log);
