/** Compares what a server says now with what the capture has. No secret is in what it returns. */
import { secretsOf } from '../../capture/masking/learned-secrets';
import type { ChangeList } from '../../diff/changes';
import type { Path } from '../../json/path';
import type { State } from '../../model/operations/states';
import { clip } from '../../model/phrases';
import type { Pause } from '../../net/ports/time-slices';
import { freshInResult } from '../compare/fresh';
import { connectionOf } from '../context';
import type { Attempt } from './attempt';
import { compareResults, type Comparison } from './compare';
import { FreshValues } from './fresh-values';

const MAX_SHOWN = 120;

export const stateChange = (before: State, after: State): ChangeList => ({
  count: 1,
  groups: [
    { count: 1, changes: [{ kind: 'changed', place: 'state', before: `"${before}"`, after: `"${after}"` }] },
  ],
});

export interface JudgeOptions {
  ignore: Path[];
  /** When the first call was sent, in the capture and now. */
  since: [then: number, now: number];
  isCutShort: boolean;
  pause: Pause;
}

/** `at` is when the capture's text was received. */
export async function judge(
  { context, test, purpose, handles, operation, startedAt }: Attempt,
  [before, after]: [string, string],
  at: number,
  { since: [sessionThen, sessionNow], ...options }: JudgeOptions,
): Promise<Comparison> {
  const { protocol } = connectionOf(context, operation.connection).identity!;
  const incidental = [
    ...freshInResult(protocol),
    ...context.protocols.modules[protocol].replay.incidentalIn(test.request),
  ];
  const fresh = new FreshValues(
    handles,
    {
      recorded: [test.recorded!.startedAt, at],
      now: [startedAt, context.recorder.clock.now()],
      sessionThen,
      sessionNow,
    },
    purpose,
    test.request.params,
  );
  const compare = (a: string, b: string): Promise<Comparison> =>
    compareResults(a, b, { ...options, fresh, incidental });
  const { changes, ignored, ignoredCount } = await compare(before, after);
  if (changes.count + ignoredCount === 0) return { changes, ignored, ignoredCount };

  const secrets = await secretsOf(context.capture, options.pause);
  const shown = (text: string | undefined): string | undefined => text && clip(secrets.text(text), MAX_SHOWN);
  const listed = ignored.map((value) => ({
    ...value,
    before: shown(value.before),
    after: shown(value.after),
  }));
  if (changes.count === 0) return { changes, ignored: listed, ignoredCount };
  // A change shows an excerpt, in which a secret might be cut in two, so the texts are masked whole.
  const [a, b] = [secrets.text(before), secrets.text(after)];
  const masked = a === before && b === after ? changes : (await compare(a, b)).changes;
  return {
    changes: masked.count > 0 ? masked : { count: changes.count, groups: [] },
    ignored: listed,
    ignoredCount,
  };
}
