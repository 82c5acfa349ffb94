import type { Protocol } from '../model/protocol';
import type { Detector } from './driver';
import type { Line } from './line';
import type { Onlooker } from './witness';

/** All of one protocol: how to understand it, how to speak it, and how to follow someone else who does. */
export interface Speaker extends Protocol {
  detect: Detector;
  createOnlooker(line: Line): Onlooker;
}
