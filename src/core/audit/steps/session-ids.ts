import { RULES } from '../rules';
import type { Step } from '../target';
import { inferred, measured, notObservable } from '../verdict';

/** Well under what a random id of 64 bits shows, and well over a counter or a clock. */
const MIN_BITS = 36;

/** Roughly how much would have to be guessed to get from one id to another. */
function bitsBetween(a: string, b: string): number {
  const differing = Array.from(a.length > b.length ? a : b).filter(
    (_, index) => a[index] !== b[index],
  ).length;
  const both = a + b;
  const alphabet = /^[\d\W_]*$/.test(both) ? 10 : /^[\da-f\W_]*$/i.test(both) ? 16 : 62;
  return differing * Math.log2(alphabet);
}

export const SESSION_IDS: Step = {
  topic: 'session-ids',
  plan: ({ target: { noun, keepsState, firstRequest } }) =>
    keepsState && noun === 'session' ? [`${firstRequest} once more, to compare the session ids`] : [],
  async run(audit) {
    const { own, callers, target } = audit;
    if (!own.handle || target.noun !== 'session') return undefined;
    const next = await audit.connectBriefly({ ...callers.user, purpose: 'another session, to compare ids' });
    const evidence = [own, next];
    const inUrl = own.handle.isInUrl && 'The session id travels in the URL of every request.';
    if (inUrl) audit.report(RULES.sessionIdInUrl, inUrl, own.exchange);
    if (!next.handle) return notObservable('A second session could not be opened.', evidence);
    if (bitsBetween(own.handle.id, next.handle.id) >= MIN_BITS)
      return inUrl
        ? measured('exposed', inUrl, evidence)
        : inferred(
            'yes',
            'Two ids had little in common, and they travel in a header. How they are made cannot be seen.',
            evidence,
          );
    const reason = 'Two session ids in a row differed in only a few characters, so one gives away the next.';
    audit.report(RULES.sessionIdGuessable, reason, next.exchange);
    return measured('guessable', [reason, inUrl].filter(Boolean).join(' '), evidence);
  },
};
