import type { Protocol } from '../model/protocol';
import { describeA2a, renderA2a } from './describe';
import { A2A_PACE } from './pace-terms';
import { A2aReader } from './reader';
import { resultOfA2a } from './result';

export const a2a: Protocol = {
  createReader: (context) => new A2aReader(context),
  createChecks: () => [],
  rules: [],
  describe: describeA2a,
  render: renderA2a,
  resultOf: resultOfA2a,
  pace: A2A_PACE,
};
