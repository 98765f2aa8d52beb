// The original of DataLoader.java. Run this file with Node to write data-loader.recording again.
const { mark } = require('../../../../../loop-test/src/main/resources/phaseloop-mark.cjs');

class DataLoader {
  #fetch;
  #cache = new Map();
  #open = DataLoader.#newBatch();

  constructor(fetch) {
    this.#fetch = (keys) => fetch(keys).then((values) => values.map((value) => ({ value })));
  }

  static #newBatch() {
    return { keys: [], answers: [], cacheHits: [] };
  }

  load(key) {
    const cached = this.#cache.get(key);
    const answer = Promise.withResolvers();
    const batch = this.#open;
    if (batch.keys.length === 0 && batch.cacheHits.length === 0) {
      queueMicrotask(() => process.nextTick(() => this.#dispatch(batch)));
    }
    if (cached) {
      batch.cacheHits.push(() => answer.resolve(cached));
    } else {
      batch.keys.push(key);
      batch.answers.push(answer);
      this.#cache.set(key, answer.promise);
    }
    return answer.promise;
  }

  async #dispatch({ keys, answers, cacheHits }) {
    this.#open = DataLoader.#newBatch();
    if (keys.length === 0) {
      cacheHits.forEach((answer) => answer());
      return;
    }
    try {
      const outcomes = await this.#fetch(keys);
      cacheHits.forEach((answer) => answer());
      answers.forEach((answer, i) => answer.resolve(outcomes[i].value));
    } catch (reason) {
      cacheHits.forEach((answer) => answer());
      keys.forEach((key) => this.#cache.delete(key));
      answers.forEach((answer) => answer.reject(reason));
    }
  }
}

const managerOf = { ada: 'grace', alan: 'grace', edsger: 'tony', grace: 'john', tony: 'john' };
const managers = new DataLoader(async (names) => {
  mark(`fetch ${names}`);
  await new Promise((resolve) => setTimeout(resolve, 5));
  if (names.includes('nobody')) throw new Error('no such person');
  return names.map((name) => managerOf[name]);
});

async function follow(name) {
  const manager = await managers.load(name);
  mark(`${name} reports to ${manager}`);
  mark(`${name} works under ${await managers.load(manager)}`);
}

async function main() {
  await Promise.all(['ada', 'alan', 'edsger'].map(follow));
  mark(`cached ${await managers.load('ada')}`);
  try {
    await managers.load('nobody');
  } catch (failure) {
    mark(failure.message);
  }
}

main();
mark('end of main');
