import type { Capture } from '../capture/capture';
import type { Model } from '../model/model';
import type { Payloads } from '../model/payloads';
import type { Driver } from '../net/driver';
import type { Line } from '../net/line';
import type { Recorder } from '../net/recorder';
import type { Changes } from './changes';

/** A connection that can still send. Its driver arrives with detection. */
export interface Live {
  line: Line;
  driver?: Driver;
  catalogLoading?: Promise<void> | undefined;
}

/** What the engine's commands and queries share. */
export interface EngineContext {
  capture: Capture;
  model: Model;
  payloads: Payloads;
  recorder: Recorder;
  changes: Changes;
  live: Map<string, Live>;
}
