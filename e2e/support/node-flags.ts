/** For the processes that run tests, where no core is free to compile or to collect garbage in the background. */
export const NODE_FLAGS = [
  '--single-threaded-gc',
  // Tests make much short-lived garbage, and keep the same code and modules to their end.
  '--min-semi-space-size=64',
  '--max-semi-space-size=128',
  '--initial-old-space-size=1024',
  '--no-flush-bytecode',
  // Most code runs too briefly to repay being optimised. The flag's name changed after Node 20.
  process.version.startsWith('v20.') ? '--interrupt-budget=400000' : '--invocation-count-for-turbofan=18000',
];
