import { clock } from '../clock';
import { shared } from '../shared';
import { createTappedDemo } from './tapped-demo';

export const fetchFromDemo = createTappedDemo(async () => ({
  engine: () => shared.workspace!.engine,
  hub: (await import('../page-hub')).pageHub,
  clock,
}));
