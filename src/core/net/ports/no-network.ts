import type { Network } from './index';

/** For what only reads a recording. */
export const NO_NETWORK: Network = {
  route: 'direct',
  blindSpots: [],
  slots: () => 0,
  send: () => Promise.reject(new Error('a recording sends nothing')),
};
