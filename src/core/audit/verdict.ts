import type { Conclusion } from '../capture/records';
import type { Exchange } from '../model/exchanges/exchange';

/** The answer to one of the audit's questions. `exchanges` are the ids of those that show it. */
export type Verdict = Omit<Conclusion, 'topic'>;

/** An exchange that shows a verdict: itself, its id, or a probe's answer on it. */
type Source = Exchange | number | { exchange: Exchange } | undefined;
export type Sources = (Source | Source[])[];

function idOf(source: Source): number | [] {
  if (typeof source !== 'object') return source ?? [];
  return ('exchange' in source ? source.exchange : source).request.exchange;
}

const verdictOn =
  (basis: Verdict['basis']) =>
  (answer: string, reason: string, ...sources: Sources): Verdict => ({
    answer,
    reason,
    exchanges: sources.flat().flatMap(idOf),
    basis,
  });

export const measured = verdictOn('measured');
export const inferred = verdictOn('inferred');

export const notObservable = (reason: string, ...sources: Sources): Verdict =>
  verdictOn('not observable')('not observable', reason, ...sources);
