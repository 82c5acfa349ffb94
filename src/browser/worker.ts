import { expose } from 'comlink';
import { createEngine } from '../core/engine/engine';
import { clock } from './clock';
import { network } from './network';

expose(createEngine({ networks: { direct: network }, clock }));
