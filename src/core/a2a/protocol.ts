import type { ProtocolModule } from '../net/client/protocol-module';
import { createA2aChecks } from './checks/index';
import { detectA2a } from './drive/detect';
import { describeA2a, renderA2a } from './read/describe';
import { A2aReader } from './read/reader';
import { resultOfA2a } from './read/result';
import { A2aTapObserver } from './read/tap-observer';
import { A2A_TIMING } from './read/timing';

export const a2a: ProtocolModule = {
  detect: detectA2a,
  createTapObserver: (live) => new A2aTapObserver(live),
  createReader: (context) => new A2aReader(context),
  createChecks: createA2aChecks,
  describe: describeA2a,
  render: renderA2a,
  resultOf: resultOfA2a,
  timing: A2A_TIMING,
};
