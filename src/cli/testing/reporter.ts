/** Says what a run will call, and prints its results: text as they come, and the other formats at the end. */
import { changeLines, pathOfChange } from '../../core/diff/change-lines';
import { toolOf } from '../../core/engine/tests/obstacles';
import type { Ignored, Test, TestResult } from '../../core/engine/tests/types';
import { suitesText, suiteText, type TestCase } from '../../core/formats/report/junit';
import { counted, duration, oneLine } from '../../core/model/phrases';
import { UsageError } from '../../core/net/usage-error';
import { EXIT } from '../exit';
import { print, tell } from '../terminal';
import type { TestOptions } from './options';

const SIGNS = { passed: '✓', failed: '✗', skipped: '-' };
const VERDICTS = ['failed', 'passed', 'skipped'] as const;
const OUTCOMES = { passed: undefined, failed: 'failure', skipped: 'skipped' } as const;

export function refuseDestructive(tools: string[], { allowDestructive }: TestOptions): void {
  if (tools.length === 0 || allowDestructive) return;
  const [says, them] = tools.length > 1 ? ['say', 'them'] : ['says', 'it'];
  throw new UsageError(
    `Nothing was called: ${tools.map((name) => oneLine(name)).join(', ')} ${says} destructiveHint: true. To call ${them} for real, add --allow-destructive.`,
  );
}

export function tellPlan(tests: Test[], server: string): void {
  const counts = new Map<string, number>();
  for (const { request } of tests.filter(({ skipped }) => !skipped)) {
    const name = oneLine(toolOf(request) ?? request.method, 60);
    counts.set(name, (counts.get(name) ?? 0) + 1);
  }
  const calls = Array.from(counts, ([name, count]) => (count > 1 ? `${name} ×${count}` : name));
  tell(`Calling ${server}: ${calls.join(', ')}`);
}

function ignoredLine({ as, path, before, after }: Ignored): string {
  const values = (before ?? after) ? `: ${before ?? 'nothing'} → ${after ?? 'nothing'}` : '';
  return `ignored (${as === 'by request' ? '--ignore' : as}) ${path}${values}`;
}

function caseOf(result: TestResult, details: string[]): TestCase {
  const { name, verdict, milliseconds } = result;
  const [message = ''] = details;
  const detail = (verdict === 'passed' ? details.slice(1) : details).join('\n');
  return { name, outcome: OUTCOMES[verdict], message, detail, milliseconds };
}

function jsonOf(
  suite: string,
  { name, verdict, reason, milliseconds, changes, ignored, ignoredCount }: TestResult,
): object {
  return {
    suite,
    name,
    verdict,
    reason,
    milliseconds: Math.round(milliseconds),
    changeCount: changes.count,
    changes: changes.groups
      .flatMap((group) => group.changes)
      .map((change) => ({
        kind: change.kind,
        path: pathOfChange(change),
        before: change.before,
        after: change.after,
      })),
    ignoredCount,
    ignored,
  };
}

export class Reporter {
  readonly #suites = new Map<string, TestResult[]>();
  readonly #startedAt = performance.now();

  constructor(readonly options: TestOptions) {}

  get results(): TestResult[] {
    return [...this.#suites.values()].flat();
  }

  get failures(): TestResult[] {
    return this.results.filter(({ verdict }) => verdict === 'failed');
  }

  add(suite: string, result: TestResult): void {
    if (!this.#suites.get(suite)?.push(result)) this.#suites.set(suite, [result]);
    if (this.options.format !== 'text') return;
    const { verdict, name, milliseconds, operation } = result;
    const head = `${SIGNS[verdict]} ${oneLine(name)}${operation ? ` (${duration(milliseconds)})` : ''}`;
    print([head, ...this.#details(result)].join('\n').replaceAll('\n', '\n    '));
  }

  /** Prints the rest, and returns the exit status. */
  finish(): number {
    const { results, options } = this;
    const counts = VERDICTS.map(
      (kind) => [kind, results.filter(({ verdict }) => verdict === kind).length] as const,
    );
    const { failed, passed } = Object.fromEntries(counts);
    const ignored = results.reduce((sum, { ignoredCount }) => sum + ignoredCount, 0);
    const tally = counts.flatMap(([kind, count]) => (count > 0 ? `${count} ${kind}` : [])).join(', ');
    const advice = options.listIgnored ? '' : ': --list-ignored shows which';
    const summary = [
      `${tally || 'No test ran'} in ${duration(performance.now() - this.#startedAt)}.`,
      ...(ignored > 0 ? [`${counted(ignored, 'difference')} ignored${advice}.`] : []),
    ].join(' ');
    const suites = [...this.#suites];
    if (options.format === 'text') print(`\n${summary}`);
    else if (options.format === 'json') {
      const tests = suites.flatMap(([suite, own]) => own.map((result) => jsonOf(suite, result)));
      print(JSON.stringify({ ...Object.fromEntries(counts), ignored, tests }, undefined, 2));
    } else {
      const cases = (own: TestResult[]): TestCase[] => own.map((each) => caseOf(each, this.#details(each)));
      print(suitesText(suites.flatMap(([suite, own]) => suiteText(suite, cases(own)))));
    }
    if (options.format !== 'text') tell(summary);
    if (failed! + passed! === 0) throw new UsageError('No test was compared, so the run proves nothing.');
    return failed! > 0 ? EXIT.failed : EXIT.fine;
  }

  #details({ changes, reason, ignored, ignoredCount }: TestResult): string[] {
    const rest = ignoredCount > ignored.length ? [`ignored ${ignoredCount - ignored.length} more`] : [];
    return [
      ...changeLines(changes),
      ...(reason ? [reason] : []),
      ...(this.options.listIgnored ? [...ignored.map(ignoredLine), ...rest] : []),
    ];
  }
}
