/** Can any replica take any request? */
import { isHttpError } from '../../model/exchanges/exchange';
import { counted } from '../../model/phrases';
import { answerText, evidenceOf, type Answer, type Probe } from '../prober';
import { REPLICAS_DIFFER } from '../rules';
import { inferred, measured, notObservable, type Audit, type Held, type Step, type Verdict } from '../target';

export const SAFE = 'round-robin is safe';
export const STICKY = 'needs sticky routing';

/** Enough to meet another replica, if the address is that of a round-robin balancer. */
const REPEATS = 5;

const hostIn = (url: string): string => new URL(url).host;
const hostOfAnswer = ({ exchange }: Answer): string => hostIn(exchange.request.url);

const refusalText = (answer: Answer): string =>
  `${answerText(answer)} ${answer.error?.get('code').text ?? ''}`;

async function inTurn<T>(probes: Probe[], ask: (probe: Probe) => Promise<T>): Promise<T[]> {
  const answers: T[] = [];
  for (const probe of probes) answers.push(await ask(probe));
  return answers;
}

/** Several times at the address itself, and then once at each replica. */
function round({ callers: { user }, replicas }: Audit, purpose: string): Probe[] {
  return [
    ...Array.from({ length: REPEATS }, (_, index) => ({
      ...user,
      purpose: `${purpose}, ${index + 1} of ${REPEATS}`,
    })),
    ...replicas.map((url) => ({ ...user, url, purpose: `${purpose}, at ${hostIn(url)}` })),
  ];
}

export const STATELESS: Step = {
  topic: 'stateless',
  plan: ({ auditee }) => [
    `${auditee.question}, with no handshake, session or cookie; after a refusal, once more as usual`,
  ],
  async run({ auditee, prober, callers: { user } }) {
    const userHeaders = user.userHeaders.filter(([name]) => name.toLowerCase() !== 'cookie');
    const cold = await auditee.askCold(prober, {
      ...user,
      userHeaders,
      purpose: 'no handshake, session or cookie',
    });
    const request = `${auditee.question} with no handshake, session or cookie`;
    if (cold.outcome === 'accepted')
      return measured(
        'yes',
        `${request} was answered${auditee.isSocketSession ? ', though on a socket that then holds its client’s state' : ''}.`,
        evidenceOf(cold),
      );
    const reason = `${request} got ${answerText(cold)}.`;
    // The method itself may be what fails.
    const usual =
      cold.outcome === 'refused'
        ? await auditee.askWarm(prober, { ...user, purpose: 'the same, as usual' })
        : undefined;
    const isSameAsUsual = usual?.outcome === 'refused' && refusalText(usual) === refusalText(cold);
    return usual && !isSameAsUsual
      ? measured('no', reason, evidenceOf(cold))
      : notObservable(reason, evidenceOf(cold));
  },
};

export const REPLICAS: Step = {
  topic: 'replicas',
  plan: ({ auditee, replicas }) =>
    replicas.map(
      (url) =>
        `${auditee.noun === 'task' ? 'The card' : `${auditee.question}, after any handshake,`} here and at ${hostIn(url)}, with your credential, to compare`,
    ),
  async run(audit) {
    const { auditee, prober, callers, replicas } = audit;
    if (replicas.length === 0) return notObservable('No replica’s address was given.');
    const probes = [auditee.url, ...replicas].map((url) => ({
      ...callers.user,
      url,
      purpose: `what ${hostIn(url)} offers`,
    }));
    const answers = await inTurn(probes, (probe) => auditee.describe(prober, probe));
    const evidence = evidenceOf(...answers);
    const [first, ...rest] = answers.filter(({ description }) => description !== undefined);
    const odd = rest.find(({ description }) => description !== first!.description);
    if (odd) {
      const reason = `${hostOfAnswer(odd)} does not offer what ${hostOfAnswer(first!)} does.`;
      audit.find(REPLICAS_DIFFER, reason, odd.exchange);
      return measured('no', reason, evidenceOf(first, odd));
    }
    const silent = answers.find(({ description }) => description === undefined);
    return silent
      ? notObservable(`${hostOfAnswer(silent)} gave ${answerText(silent)}.`, evidence)
      : measured(
          'yes',
          `The ${answers.length} addresses offer the same in ${auditee.noun === 'task' ? 'their cards' : auditee.question}.`,
          evidence,
        );
  },
};

export const ROUTING: Step = {
  topic: 'routing',
  plan: ({ auditee: { question, noun, keepsState }, replicas }) => [
    `${question} ${REPEATS} times${keepsState ? ` with our ${noun}, if there is one` : ''}`,
    ...replicas.map((url) => `The same once at ${url}`),
  ],
  async run(audit) {
    const { own, auditee, concluded } = audit;
    const alike = concluded('replicas');
    const verdict = own.held ? await withState(audit, own.held) : await withoutState(audit);
    if (verdict.answer === SAFE && alike?.answer === 'no') return { ...alike, answer: STICKY };
    return auditee.noun === 'task' && !own.held && verdict.answer === SAFE
      ? inferred(
          STICKY,
          'Tasks are state, so that holds unless the replicas share a task store. Name a task to find out.',
        )
      : verdict;
  },
};

async function withState(audit: Audit, held: Held): Promise<Verdict> {
  const { noun } = audit.auditee;
  const answers = await inTurn(round(audit, `our ${noun} again`), (probe) => held.reuse(probe));
  const [here, elsewhere] = [answers.slice(0, REPEATS), answers.slice(REPEATS)];
  const known = answers.find(({ outcome }) => outcome === 'accepted');
  const forgotten = (list: Answer[]): Answer[] =>
    list.filter(
      ({ outcome, exchange }) => outcome === 'refused' && (noun === 'task' || isHttpError(exchange)),
    );
  if (!known && (noun === 'task' || forgotten(here).length === 0))
    return notObservable(`Asking for the ${noun} gave ${answerText(here[0]!)}.`, evidenceOf(here[0]));
  audit.isBalanced = forgotten(here).length > 0;
  // With no request that found it, they may all have failed for another reason.
  if (!known)
    return inferred(
      STICKY,
      `The server issues sessions, and every request in ours got ${answerText(here[0]!)}.`,
      evidenceOf(...here),
    );
  if (forgotten(here).length > 0) {
    const reason = `${forgotten(here).length} of ${REPEATS} requests to the same address did not find our ${noun}: each replica keeps its own.`;
    return measured(STICKY, reason, evidenceOf(...here));
  }
  const [stranger] = forgotten(elsewhere);
  if (stranger) {
    const reason = `${hostOfAnswer(stranger)} does not know our ${noun} (${answerText(stranger)}).`;
    return measured(STICKY, reason, evidenceOf(known, stranger));
  }
  const doubtful = elsewhere.find(({ outcome }) => outcome !== 'accepted');
  if (elsewhere.length > 0 && !doubtful)
    return measured(
      SAFE,
      `${counted(elsewhere.length, 'other replica')} accepted our ${noun}.`,
      evidenceOf(...answers),
    );
  const next = doubtful
    ? `${hostOfAnswer(doubtful)} gave ${answerText(doubtful)}.`
    : 'Give their addresses to find out.';
  return inferred(
    STICKY,
    `The server keeps ${noun}s, so that holds unless its replicas share them. ${next}`,
    evidenceOf(audit.own, known, doubtful),
  );
}

async function withoutState(audit: Audit): Promise<Verdict> {
  const { auditee, prober, concluded, own } = audit;
  const stateless = concluded('stateless')!;
  if (stateless.basis === 'not observable') return stateless;
  if (auditee.isSocketSession && stateless.answer === 'yes')
    return inferred(
      STICKY,
      'The socket is the session: what its handshake settles lives in one replica.',
      evidenceOf(own),
    );
  if (stateless.answer === 'no') {
    const where = auditee.isSocketSession
      ? 'The socket is the session'
      : 'It issues no session id that can be seen, yet it keeps state';
    return measured(STICKY, `${where}: ${stateless.reason}`, [...stateless.exchanges, ...evidenceOf(own)]);
  }
  const answers = await inTurn(round(audit, 'on its own again'), (probe) => auditee.askCold(prober, probe));
  const refused = answers.find(({ outcome }) => outcome === 'refused');
  if (refused)
    return measured(
      STICKY,
      `${hostOfAnswer(refused)} refused a request (${answerText(refused)}) that was answered before.`,
      evidenceOf(...answers),
    );
  const doubtful = answers.find(({ outcome }) => outcome !== 'accepted');
  if (doubtful)
    return notObservable(`${hostOfAnswer(doubtful)} gave ${answerText(doubtful)}.`, evidenceOf(doubtful));
  const reason = `It issues no session, and answered all ${answers.length} requests that stood alone. State that a tool keeps for itself cannot be seen.`;
  const evidence = [...stateless.exchanges, ...evidenceOf(...answers)];
  // One address may lead to a single server.
  return audit.replicas.length > 0
    ? measured(SAFE, reason, evidence)
    : inferred(SAFE, `${reason} Give a replica’s address to measure it.`, evidence);
}
