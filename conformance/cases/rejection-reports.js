// Reports come in order of rejection, with the values of that moment. A handler may catch or reject in turn.
const log = s => require('fs').writeSync(1, s + '\n');
const als = new (require('async_hooks').AsyncLocalStorage)();
const first = Promise.withResolvers(), second = Promise.withResolvers();
process.on('unhandledRejection', why => {
  log(`unhandled ${why.message} with ${als.getStore() ?? null}`);
  if (why.message !== 'first') return;
  first.promise.catch(() => log('caught first'));
  second.promise.catch(() => log('caught second'));
  Promise.reject(new Error('in handler'));
  process.nextTick(() => log('tick'));
});
process.on('rejectionHandled', p => log(`handled first: ${p === first.promise}`));
als.run('one', () => first.reject(new Error('first')));
second.reject(new Error('second'));
