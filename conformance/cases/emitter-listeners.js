// An emit calls the listeners that were there when it began, in order, and stops at one that throws.
const log = s => require('fs').writeSync(1, s + '\n');
const e = new (require('events'))(), say = name => v => log(`${name} ${v}`);
const twice = say('twice'), removed = say('removed');
e.on('x', twice);
e.once('x', v => { e.off('x', removed); e.on('x', say('added')); if (v === 1) e.emit('x', 2); });
e.on('x', removed);
e.once('x', say('once'));
e.prependListener('x', say('first'));
e.prependOnceListener('x', say('very first'));
e.on('x', twice);
log(`heard ${e.emit('x', 1)}, ${e.listenerCount('x')} left`);
e.off('x', twice);
e.emit('x', 3);
e.on('y', () => e.removeAllListeners());
e.on('y', say('y'));
log(`events [${e.eventNames().join(', ')}]`);
e.emit('y', 4);
log(`heard ${e.emit('x', 5)}, events [${e.eventNames()}]`);
e.once('x', () => { throw new Error('listener'); });
e.on('x', say('after the throw'));
try { e.emit('x', 6); } catch (error) { log(`thrown ${error.message}`); }
e.emit('x', 7);
e.once('error', error => log(`heard ${error.message}`));
e.emit('error', new Error('first error'));
try { e.emit('error', new Error('second error')); } catch (error) { log(`thrown ${error.message}`); }
