// The original of ConcurrencyLimiter.java. Run this file with Node to write concurrency-limiter.recording again.
const { mark } = require('../../../../../loop-test/src/main/resources/phaseloop-mark.cjs');

class ConcurrencyLimiter {
  #concurrency;
  #waiting = [];
  #active = 0;

  constructor(concurrency) {
    this.#concurrency = concurrency;
  }

  async run(task) {
    const gate = Promise.withResolvers();
    this.#waiting.push(gate);
    this.#admit();
    await gate.promise;
    try {
      return await task();
    } finally {
      this.#active--;
      this.#admit();
    }
  }

  #admit() {
    if (this.#active < this.#concurrency && this.#waiting.length > 0) {
      this.#active++;
      this.#waiting.shift().resolve();
    }
  }
}

async function download(page) {
  mark(`start ${page}`);
  await new Promise((resolve) => setTimeout(resolve, 10));
  if (page === 'b') throw new Error('b is missing');
  return `${page}.html`;
}

const limiter = new ConcurrencyLimiter(2);
const pages = ['a', 'b', 'c', 'd'].map((page) => limiter.run(() => download(page)));
Promise.all(pages.map((page) => page.catch((failure) => failure.message).then(mark))).then(() => mark('all done'));
mark('end of main');
