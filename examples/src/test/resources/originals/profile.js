const { mark } = require('../../../../../loop-test/src/main/resources/phaseloop-mark.cjs');

async function loadProfile() {
  const name = await Promise.resolve('ada');
  return name.toUpperCase();
}

loadProfile().then(() => mark('loaded'));
process.nextTick(() => mark('tick'));
