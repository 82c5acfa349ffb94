import { expose } from 'comlink';
import { createEngine, type Engine } from '../core/engine/engine';
import type { Networks } from '../core/net/ports';
import { isDemoUrl } from '../demo/addresses';
import { clock } from './clock';
import { direct } from './network';
import { Pairing, type PairingApi } from './pairing';

export type WorkerApi = Engine & PairingApi;

const pairing = new Pairing();
const networks: Networks = {
  direct,
  relay: (address) => (isDemoUrl(address.href) ? undefined : pairing.relay),
};
const engine = createEngine({ networks, clock });

expose({ ...engine, ...pairing.api(engine) } satisfies WorkerApi);
