import type { ProtocolModule } from '../net/client/protocol-module';
import { createA2aChecks } from './checks/index';
import { describeA2a, renderA2a } from './describe';
import { detectA2a } from './detect';
import { A2aTapObserver } from './onlooker';
import { A2aReader } from './reader';
import { resultOfA2a } from './result';
import { A2A_TIMING } from './timing';

export const a2a: ProtocolModule = {
  detect: detectA2a,
  createTapObserver: (line) => new A2aTapObserver(line),
  createReader: (context) => new A2aReader(context),
  createChecks: createA2aChecks,
  describe: describeA2a,
  render: renderA2a,
  resultOf: resultOfA2a,
  timing: A2A_TIMING,
};
