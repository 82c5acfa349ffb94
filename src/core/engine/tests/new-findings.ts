import type { Model } from '../../model/model';
import { oneLine } from '../../model/phrases';
import { resultOf, type RecordedServer, type TestResult } from './types';

/**
 * A failure for each rule that the server breaks with an error now, and did not in the capture. Wirelens may ask for more
 * than the recorded client did, such as another list, and what is wrong there need not be new.
 */
export function newFindings(
  { findings, rows }: Model,
  { knownRules, methods }: RecordedServer,
  mask: (text: string) => string,
): TestResult[] {
  const known = new Set(knownRules);
  const asked = new Set(methods);
  return findings.tallies.flatMap((tally) => {
    if (tally.level !== 'error' || tally.side !== 'server' || known.has(tally.rule)) return [];
    const found = findings.repeatsOf(tally).find(({ row }) => {
      const { operation, method = '' } = rows.classOf(row);
      return (
        operation !== undefined || !rows.classOf(row).exchange?.call || asked.has(method) || method === ''
      );
    });
    if (!found) return [];
    known.add(found.rule);
    const title = rows.classOf(found.row).operation?.title;
    const lines = [title ? `In ${oneLine(title)}: ${found.message}` : found.message, `Fix: ${found.fix}`];
    return { ...resultOf(`New finding: ${found.rule}`, 'failed', mask(lines.join('\n'))), isSettled: true };
  });
}
