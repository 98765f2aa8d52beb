// The uncaught-exception handler sees the context of the callback that threw.
const { AsyncLocalStorage } = require('node:async_hooks');
const who = new AsyncLocalStorage();
const fail = (message) => () => { throw new Error(message); };
process.on('uncaughtException', (error) => console.log(`${error.message} sees ${who.getStore() ?? null}`));
who.run('request', () => {
  setTimeout(() => process.nextTick(fail('tick')), 1);
  setTimeout(() => setImmediate(fail('immediate')), 50);
  setTimeout(fail('timer'), 100);
  setTimeout(() => queueMicrotask(fail('microtask')), 150);
  setTimeout(() => Promise.reject(new Error('rejection')), 200);
});
