import type { Protocol } from '../../model/protocol';
import type { Detector } from './driver';
import type { LiveConnection } from './live-connection';
import type { TapObserver } from './traffic-recorder';

/** All of one protocol: how to understand it, how to speak it, and how to follow someone else who does. */
export interface ProtocolModule extends Protocol {
  detect: Detector;
  createTapObserver(live: LiveConnection): TapObserver;
}
