// A waiting timer keeps its context when it is refreshed. One that has fired takes the context of whoever refreshes it.
const { AsyncLocalStorage } = require('node:async_hooks');
const who = new AsyncLocalStorage();
const show = (label) => () => console.log(`${label} sees ${who.getStore() ?? null}`);
const waiting = who.run('maker', () => setTimeout(show('refreshed while waiting'), 20));
who.run('refresher', () => waiting.refresh());
const fired = who.run('maker', () => setTimeout(show('timer'), 80));
setTimeout(() => who.run('refresher', () => fired.refresh()), 160);
setTimeout(() => fired.refresh(), 320);
