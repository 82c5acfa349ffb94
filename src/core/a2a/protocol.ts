import type { Protocol } from '../model/protocol';
import { A2A_RULES, createA2aChecks } from './checks/index';
import { describeA2a, renderA2a } from './describe';
import { A2A_PACE } from './pace-terms';
import { A2aReader } from './reader';
import { resultOfA2a } from './result';

export const a2a: Protocol = {
  createReader: (context) => new A2aReader(context),
  createChecks: createA2aChecks,
  rules: A2A_RULES,
  describe: describeA2a,
  render: renderA2a,
  resultOf: resultOfA2a,
  pace: A2A_PACE,
};
