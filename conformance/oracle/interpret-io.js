// Runs the I/O scripts on standard input one after another, and prints the trace of each. See README.md.
// Each "Differs" steps round a row of "Where we differ from Node" in docs/io.md.
'use strict';
const { AsyncLocalStorage } = require('async_hooks');
const { once } = require('events');
const fs = require('fs');
const net = require('net');
const os = require('os');
const path = require('path');

const HOST = '127.0.0.1';
const FLOOD = Buffer.alloc(6_000_001);
const QUIET_TURNS = 12;
const local = new AsyncLocalStorage();
const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'oracle-'));
const file = path.join(folder, 'file');
const missing = path.join(folder, 'no', 'file');

function run([first, ...steps]) {
  const trace = [];
  let subject, peer, server;
  let over = false, flooded = false, writeFailed = false, firstStep = true;

  const log = entry => over || trace.push(entry);
  const perform = ops => ops.forEach(op => over || OPS[op.op](op));
  // Differs: Node joins the cause of destroy() and the failure of a file's opening in an AggregateError.
  const outcome = error => (error.errors?.[0] ?? error).id ?? 'failed';

  // Logs what was heard and in which context, and performs the ops between markers.
  function heard(what, id, ops) {
    log(`${what}#${id}@${local.getStore() ?? ''}`);
    process.nextTick(() => log(`tick before#${id}`));
    queueMicrotask(() => log(`microtask#${id}`));
    setImmediate(() => log(`immediate#${id}`));
    perform(ops);
    process.nextTick(() => log(`tick after#${id}`));
  }

  function listen(op) {
    let calls = 0;
    subject.on(op.event, value => {
      const detail = op.event === 'data' ? ` ${value.length}` : op.event === 'error' ? ` ${outcome(value)}` : '';
      heard(op.event + detail, op.id, calls++ === 0 ? op.do : []);
    });
  }

  function write(op, data) {
    // Differs: a write after the end makes Node drop the data that is waiting.
    if (!subject.writable && !subject.destroyed && !writeFailed && subject.writableLength > 0) return;
    // Differs: in Node the callback of a write that had to wait may see the context of another.
    const callback = op.do && AsyncLocalStorage.bind(error => {
      writeFailed ||= Boolean(error);
      heard(error ? 'unwritten' : 'written', op.id, op.do);
    });
    log(`write#${op.id} ${subject.write(data, callback)}`);
  }

  const later = schedule => op => schedule(() => heard(op.op, op.id, op.do));
  const OPS = {
    on: listen,
    within: op => local.run(op.id, perform, op.do),
    nextTick: later(process.nextTick),
    microtask: later(queueMicrotask),
    immediate: later(setImmediate),
    pause: () => subject.pause(),
    resume: () => subject.resume(),
    write: op => write(op, FLOOD.subarray(0, op.bytes)),
    end: () => subject.end(),
    close: () => subject.close(),
    ref: () => subject.ref(),
    unref: () => subject.unref(),
    allowHalfOpen: () => { subject.allowHalfOpen ||= !subject.readableEnded; },
    destroy(op) {
      // Differs: Node calls back a write made while connecting among the listeners of 'connect' or 'close'.
      if (firstStep && first.op === 'client' && subject.writableLength > 0) return;
      subject.destroy(op.fails ? Object.assign(new Error(), { id: op.id }) : undefined);
    },
    state() {
      const read = first.op === 'writeStream' ? '' : ` read ${subject.bytesRead} paused ${subject.isPaused()}`;
      const written = first.op === 'readStream' ? '' : ` written ${subject.bytesWritten} waiting ${subject.writableLength}`;
      log(subject.destroyed ? 'destroyed' : `open${read}${written}`);
    },
    flood(op) {
      if (flooded || firstStep || subject.destroyed || peer.destroyed) return;
      flooded = true;
      peer.pause();
      write(op, FLOOD);
    },
    closeServer(op) {
      if (!server.listening) return;
      server.once('close', () => heard('server close', op.id, [])).close();
    },
    peerRead: () => peer?.resume(),
    peerWrite: op => peer?.writable && peer.write(FLOOD.subarray(0, op.bytes)),
    peerEnd: () => peer?.end(),
    peerReset: () => peer?.writable && peer.resetAndDestroy(),
  };

  function begin(stream) {
    subject = stream.setMaxListeners(0);
    const emit = stream.emit.bind(stream);
    // Differs: Node opens the file of a read stream that was closed at once, and reports a failure to.
    let neverOpened = false;
    process.nextTick(() => { neverOpened = first.op === 'readStream' && stream.destroyed; });
    stream.emit = (event, ...values) => {
      if (neverOpened && event === 'error' && outcome(values[0]) === 'failed') return false;
      // Differs: Node emits what it holds after destroy(), and an error if that overtakes a file's write.
      const late = event === 'data' || event === 'end' || (event === 'error' && values[0].code === 'ERR_STREAM_DESTROYED');
      return !(late && stream.destroyed) && emit(event, ...values);
    };
    perform(first.do);
  }

  function adoptPeer(socket) {
    peer = socket.on('error', () => {}).resume();
    peer.allowHalfOpen = true;
  }

  // Loopback delivers within the call that sends, so some turns settle everything but a flood.
  async function settle() {
    for (let quiet = 0; quiet < QUIET_TURNS; quiet++) {
      await new Promise(setImmediate);
      const draining = peer && subject && !peer.isPaused() && !peer.destroyed && !subject.destroyed;
      if (draining && peer.bytesRead < subject.bytesWritten) quiet = 0;
    }
  }

  async function runSocket() {
    const isClient = first.op === 'client';
    server = net.createServer({ noDelay: true }, isClient ? adoptPeer : begin);
    await once(local.run('listen', () => server.listen(0, HOST)), 'listening');
    const connect = () => net.connect({ port: server.address().port, host: HOST, noDelay: true });
    setImmediate(() => isClient ? local.run('new', () => begin(connect())) : adoptPeer(connect()));
    await settle();
    firstStep = false;
    for (const step of steps) {
      setImmediate(() => { log('step'); perform(step.do); });
      await settle();
    }
    OPS.state();
    if (!flooded) log(`peer read ${peer?.bytesRead ?? 0}`);
    await probeLiveness();
  }

  // Only a loop that the subject keeps alive fires an unref'd interval three times.
  async function probeLiveness() {
    peer?.unref();
    server.unref();
    let firings = 0, probe;
    log(await new Promise(resolve => {
      process.once('beforeExit', () => resolve('dry'));
      probe = setInterval(() => ++firings === 3 && resolve('alive'), 1).unref();
    }));
    process.removeAllListeners('beforeExit');
    over = true;
    clearInterval(probe);
    subject.destroy();
    peer?.destroy();
    server.close();
  }

  // One trip is under way at a time, and each step begins in the poll phase of a loop that had run dry.
  async function runFile() {
    const inPoll = action => { fs.access(missing, action); return once(process, 'beforeExit'); };
    const target = first.fails ? missing : file;
    fs.writeFileSync(file, FLOOD.subarray(0, first.bytes ?? 1));
    const open = () => first.op === 'writeStream'
      ? fs.createWriteStream(target)
      : fs.createReadStream(target, { highWaterMark: first.chunk, start: first.start, end: first.end });
    await inPoll(() => local.run('new', () => begin(open())));
    for (const step of steps) await inPoll(() => { log('step'); perform(step.do); });
    OPS.state();
    log(`file has ${fs.statSync(file).size}`);
    over = true;
    await inPoll(() => subject.destroy());
  }

  return (first.op.endsWith('Stream') ? runFile() : runSocket()).then(() => trace);
}

(async () => {
  const traces = [];
  for (const line of fs.readFileSync(0, 'utf8').split('\n').filter(Boolean)) {
    const trace = await run(JSON.parse(line).main);
    traces.push(JSON.stringify(trace));
  }
  console.log(traces.join('\n'));
  fs.rmSync(folder, { recursive: true });
})();
