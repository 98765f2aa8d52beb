// The original of Outbox.java. Run this file with Node to write outbox.recording again.
const { mark } = require('../../../../../loop-test/src/main/resources/phaseloop-mark.cjs');
const { EventEmitter } = require('node:events');

class Outbox extends EventEmitter {
  #ended = false;

  send(message) {
    if (this.#ended) {
      const misuse = new Error(`"${message}" was sent after end()`);
      process.nextTick(() => this.emit('error', misuse));
    } else {
      setImmediate(() => this.emit('sent', message));
    }
    return this;
  }

  end() {
    this.#ended = true;
    return this;
  }
}

const outbox = new Outbox();
Promise.resolve().then(() => outbox.send('from a handler'));
Promise.resolve().then(() => mark('promise handler'));
outbox.send('hello').end().send('too late');
outbox.on('sent', (message) => mark(`sent ${message}`));
outbox.on('error', (error) => mark(error.message));
mark('end of main');
