/** Does the server ask who is calling, and keep one user's session or task from another? */
import { accessStatus } from '../../capture/headers';
import { UNEXPOSED_HEADERS } from '../../model/checks/evidence';
import type { ReportDetails } from '../../model/checks/rule';
import { asHttp } from '../../net/address';
import { despiteProbes, NO_SIGN_IN } from '../access';
import { answerText, isRefusal, type Answer } from '../prober';
import { A2A_AUTHENTICATION, RULES } from '../rules';
import type { Audit, StateHandle, Step } from '../target';
import { inferred, measured, notObservable, type Verdict } from '../verdict';

const isOnSocket = ({ target }: Pick<Audit, 'target'>): boolean => target.identity.transport === 'websocket';

const specFor = ({ target }: Audit): string | undefined =>
  target.identity.protocol === 'a2a' ? A2A_AUTHENTICATION : undefined;

export const SIGN_IN: Step = {
  topic: 'sign-in',
  plan(setup) {
    const { nobody, impostor } = setup.callers;
    const { firstRequest, probeMethod, hasHandshake } = setup.target;
    const inside = hasHandshake
      ? [
          `${firstRequest} and then ${probeMethod}, with no credential${nobody ? '; if that is refused, the same with your credentials' : ''}`,
        ]
      : [];
    if (!nobody) return inside;
    return [
      `${firstRequest}, with no credential`,
      ...inside,
      ...(impostor
        ? [
            `The same with a made-up credential${hasHandshake ? `, and if that is accepted ${probeMethod}` : ''}`,
          ]
        : []),
      ...(isOnSocket(setup) ? ['If both are accepted: a plain GET of the address, with no credential'] : []),
    ];
  },
  async run(audit) {
    const { callers, own, target } = audit;
    if (callers.hasKeyInPath) return notObservable('The credential seems to be part of the address.');
    if (own.outcome !== 'accepted')
      return notObservable(`The audit’s first request, with your credentials, got ${answerText(own)}.`, own);
    const anonymous = callers.nobody
      ? await audit.connectBriefly({ ...callers.nobody, purpose: 'with no credential' })
      : own;
    const got = `A client with no credential got ${answerText(anonymous)}.`;
    // With nothing that looks like a credential, the header that was left out may be needed for something else.
    const isDoubtful = anonymous.outcome === 'refused' && !callers.impostor;
    if (anonymous.outcome === 'unclear' || isDoubtful) return notObservable(got, anonymous);
    if (isRefusal(anonymous)) {
      const forged = await connectAsImpostor(audit);
      audit.refusals = { anonymous, forged };
      return measured('required', got, anonymous);
    }

    const inside = target.hasHandshake
      ? await target.askInSession(audit.prober, {
          ...(callers.nobody ?? callers.user),
          purpose: 'after the handshake, with no credential',
        })
      : undefined;
    if (inside && inside.outcome !== 'accepted') return pastOpenHandshake(audit, anonymous, inside);

    const served = `With no credential, ${target.probeMethod} was served`;
    const probes = [anonymous, inside];
    const { denied, anonymousWork } = audit.access;
    const refusal = await probeForSignIn(audit);
    if (denied && !(refusal && isOnSocket(audit))) return despiteProbes(served, denied, probes);
    if (!refusal && !target.declaresSignIn) {
      // What the user connected with, in any header or in the address, may be what let their call run.
      return anonymousWork && !callers.nobody
        ? measured(NO_SIGN_IN, `${served}, and so was ${anonymousWork.call!.method}.`, probes, anonymousWork)
        : inferred(
            NO_SIGN_IN,
            `${served}. No tool call or message was seen to run without one, and the server may require one only for those.`,
            probes,
          );
    }
    const reason = `A client with no credential was served, although ${refusal ? `${refusal.what} got ${answerText(refusal)}` : 'the card requires one'}.`;
    if (isOnSocket(audit))
      audit.report(RULES.socketWithoutCredential, reason, anonymous.exchange, { spec: specFor(audit) });
    return measured('optional', reason, anonymous, refusal);
  },
};

/** A client with no credential got through the handshake, and no further. */
async function pastOpenHandshake(audit: Audit, handshake: Answer, inside: Answer): Promise<Verdict> {
  const { target, callers, prober, access } = audit;
  const reason = `With no credential the handshake was served, but ${target.probeMethod} got ${answerText(inside)}.`;
  const evidence = [handshake, inside];
  if (accessStatus(inside.exchange) === 401) return measured('required', reason, evidence);
  // Any other refusal counts only if a credential makes the difference.
  const usual =
    callers.impostor && isRefusal(inside) && !audit.isBalanced
      ? await target.askInSession(prober, { ...callers.user, purpose: 'the same, with your credentials' })
      : undefined;
  if (usual?.outcome === 'accepted') return measured('required', reason, evidence, usual);
  return access.denied
    ? despiteProbes('With no credential, the handshake was served', access.denied, evidence)
    : notObservable(reason, evidence);
}

async function connectAsImpostor(audit: Audit): Promise<Answer | undefined> {
  const { impostor } = audit.callers;
  return impostor && audit.connectBriefly({ ...impostor, purpose: 'with a made-up credential' });
}

/** A refusal that shows that the server has a sign-in, although it served a client with no credential. */
async function probeForSignIn(audit: Audit): Promise<(Answer & { what: string }) | undefined> {
  const { nobody } = audit.callers;
  const forged = await connectAsImpostor(audit);
  if (forged && isRefusal(forged)) return { ...forged, what: 'a made-up one' };
  if (!nobody || !isOnSocket(audit)) return undefined;
  const request = { method: 'GET', url: asHttp(new URL(nobody.url)).href, headers: [] };
  const plain = await audit.prober.ask({ ...nobody, purpose: 'plain HTTP, with no credential' }, request);
  return plain.exchange.response?.status === 401 ? { ...plain, what: 'a plain request' } : undefined;
}

export const BINDING: Step = {
  topic: 'binding',
  plan({ target: { probeMethod, noun, keepsState, firstRequest }, callers: { nobody, second } }) {
    if (!keepsState || !nobody) return [];
    const reuse = `${probeMethod} with our ${noun}`;
    return [
      `${reuse}: with your credentials, and then with no credential`,
      ...(second ? [`${firstRequest} with the second credential, and then ${reuse}`] : []),
      ...(noun === 'session' ? ['If either is served: the same with a made-up session id'] : []),
    ];
  },
  async run(audit) {
    const { own, target, callers, concluded } = audit;
    const signIn = concluded('sign-in')!;
    const verdict =
      own.handle && callers.nobody
        ? await reuseAsOthers(audit, own.handle, signIn.answer !== NO_SIGN_IN)
        : undefined;
    if (verdict) return verdict;
    if (signIn.answer === NO_SIGN_IN) {
      const isAskedFor = target.identity.protocol === 'mcp' && !isOnSocket(audit);
      const level = isAskedFor && signIn.basis === 'measured' ? 'warning' : 'note';
      audit.report(RULES.noSignIn, signIn.reason, own.exchange, { level, spec: specFor(audit) });
      return {
        ...signIn,
        answer: 'no sign-in',
        reason: 'There are no users to tell apart.',
      };
    }
    if (signIn.basis === 'not observable') return signIn;
    if (own.handle) return notObservable('You connected with no credential.');
    if (target.noun === 'task')
      return notObservable('You have no task yet. Send a message first, or name a task.');
    const mayHideSession = target.keepsState && !UNEXPOSED_HEADERS.isMet(own.exchange);
    if (mayHideSession && concluded('stateless')!.answer !== 'yes')
      return notObservable('The browser may hide a session id. Audit through the companion.', own);
    const reason = isOnSocket(audit)
      ? 'The session is the WebSocket itself, so there is no id that another client could use.'
      : 'The server issues no session.';
    return measured('nothing to steal', reason, own);
  },
};

/** Uses our session or task with no credential and as the second user. Undefined if there is no sign-in at all. */
async function reuseAsOthers(
  audit: Audit,
  handle: StateHandle,
  hasSignIn: boolean,
): Promise<Verdict | undefined> {
  const { noun } = audit.target;
  const { user, nobody, second } = audit.callers;
  const owner = await handle.reuse({ ...user, purpose: `our ${noun}, as its owner` });
  const anonymous = await handle.reuse({ ...nobody!, purpose: `our ${noun}, with no credential` });
  if (anonymous.outcome === 'accepted' && !hasSignIn) return undefined;
  const other = second && (await audit.connectBriefly({ ...second, purpose: 'as the second user' }));
  const stolen =
    other?.outcome === 'accepted'
      ? await handle.reuse({ ...second!, purpose: `our ${noun}, as the second user` })
      : undefined;

  // If the server ignores the id, stealing it gains nothing. Skipping a required sign-in is a fault even then.
  const isLetIn = anonymous.outcome === 'accepted' && audit.concluded('sign-in')!.answer === 'required';
  const thief =
    stolen?.outcome === 'accepted' ? second : anonymous.outcome === 'accepted' ? nobody : undefined;
  const imitation =
    thief && !isLetIn ? await handle.imitate?.({ ...thief, purpose: 'a made-up session id' }) : undefined;
  if (imitation?.outcome === 'accepted')
    return measured(
      'nothing to steal',
      'The server serves a made-up session id too, so it keeps no state for a session.',
      imitation,
    );

  const breaches = [
    { answer: anonymous, rule: RULES[`${noun}WithoutCredential`], to: 'a request with no credential' },
    { answer: stolen, rule: RULES[`${noun}NotBound`], to: 'the second user' },
  ]
    .filter(({ answer }) => answer?.outcome === 'accepted')
    .map(({ to, ...breach }) => ({ ...breach, text: `Your ${noun} was served to ${to}.` }));
  for (const { rule, text, answer } of breaches) audit.report(rule, text, answer!.exchange);
  const evidence = [owner, anonymous, stolen ?? other];
  if (breaches.length > 0) return measured('no', breaches.map(({ text }) => text).join(' '), evidence);

  // Behind a load balancer, "not found" may only mean that the request reached another replica.
  const proves = (answer: Answer): boolean =>
    answer.outcome === 'unauthorized' ||
    (isRefusal(answer) && owner.outcome === 'accepted' && !audit.isBalanced);
  const doubtful = [anonymous, stolen].find((answer) => answer && !proves(answer));
  if (doubtful)
    return notObservable(
      `A request for your ${noun} got ${answerText(doubtful)}, which may have another cause.`,
      evidence,
    );
  const refused = `With no credential your ${noun} got ${answerText(anonymous)}`;
  if (stolen) return measured('yes', `${refused}, and as the second user ${answerText(stolen)}.`, evidence);
  const lack = other
    ? `The second credential itself got ${answerText(other)}.`
    : 'Give a second user’s credential to test whether another user can use it.';
  return notObservable(`${refused}. ${lack}`, evidence);
}

/** For a protocol's own step, which knows how firmly its specification asks that a credential be validated. */
export async function reportAnyCredential(audit: Audit, details: ReportDetails): Promise<void> {
  const { target, prober, callers, refusals } = audit;
  if (refusals?.forged?.outcome !== 'accepted') return;
  // A server may look at the credential only once it has work to do.
  const served = target.hasHandshake
    ? await target.askInSession(prober, {
        ...callers.impostor!,
        purpose: 'after the handshake, with a made-up credential',
      })
    : refusals.forged;
  const text = `The server requires a credential, but served ${target.probeMethod} with a made-up one.`;
  if (served.outcome === 'accepted') audit.report(RULES.anyCredential, text, served.exchange, details);
}
