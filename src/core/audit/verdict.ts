import type { Conclusion } from '../capture/records';

/** The answer to one of the audit's questions. `exchanges` are the ids of those that show it. */
export type Verdict = Omit<Conclusion, 'topic'>;

export const measured = (answer: string, reason: string, exchanges: number[]): Verdict => ({
  answer,
  reason,
  exchanges,
  basis: 'measured',
});

export const inferred = (answer: string, reason: string, exchanges: number[] = []): Verdict => ({
  answer,
  reason,
  exchanges,
  basis: 'inferred',
});

export const notObservable = (reason: string, exchanges: number[] = []): Verdict => ({
  answer: 'not observable',
  reason,
  exchanges,
  basis: 'not observable',
});
