/** Does the server ask who is calling, and keep one user's session or task from another? */
import { asHttp } from '../../net/address';
import { despiteProbes, NO_SIGN_IN } from '../access';
import { answerText, exchangesOf, isRefusal, type Answer } from '../prober';
import * as rules from '../rules';
import {
  inferred,
  measured,
  notObservable,
  type Audit,
  type StateHandle,
  type Step,
  type Verdict,
} from '../target';

const UNBOUND = 'no';

const isOnSocket = ({ target }: Pick<Audit, 'target'>): boolean => target.identity.transport === 'websocket';

export const SIGN_IN: Step = {
  topic: 'sign-in',
  plan(setup) {
    const { nobody, impostor } = setup.callers;
    const { firstRequest: opening, probeMethod: question, hasHandshake } = setup.target;
    const inside = hasHandshake
      ? [
          `${opening} and then ${question}, with no credential${nobody ? '; if that is refused, the same as you' : ''}`,
        ]
      : [];
    if (!nobody) return inside;
    return [
      `${opening}, with no credential`,
      ...inside,
      ...(impostor ? ['If that is accepted: the same with a made-up credential'] : []),
      ...(isOnSocket(setup)
        ? ['If that is accepted too: a plain GET of the address, with no credential']
        : []),
    ];
  },
  async run(audit) {
    const { callers, own, target } = audit;
    if (callers.hasKeyInPath) return notObservable('The credential seems to be part of the address.');
    if (own.outcome !== 'accepted')
      return notObservable(`Our own request got ${answerText(own)}.`, exchangesOf(own));
    const anonymous = callers.nobody
      ? await audit.connectBriefly({ ...callers.nobody, purpose: 'with no credential' })
      : own;
    const evidence = exchangesOf(anonymous);
    const got = `A client with no credential got ${answerText(anonymous)}.`;
    // With nothing that looks like a credential, the header that was left out may be needed for something else.
    const isDoubtful = anonymous.outcome === 'refused' && !callers.impostor;
    if (anonymous.outcome === 'unclear' || isDoubtful) return notObservable(got, evidence);
    if (isRefusal(anonymous)) return measured('required', got, evidence);

    const inside = target.hasHandshake
      ? await target.askInSession(audit.prober, {
          ...(callers.nobody ?? callers.user),
          purpose: 'past the handshake, with no credential',
        })
      : undefined;
    if (inside && inside.outcome !== 'accepted') return pastOpenHandshake(audit, anonymous, inside);

    const served = `With no credential, ${target.probeMethod} was served`;
    const probes = exchangesOf(anonymous, inside);
    const { denied, anonymousWork } = audit.access;
    const sign = await signOfSignIn(audit);
    if (denied && !(sign && isOnSocket(audit))) return despiteProbes(served, denied, probes);
    if (!sign && !target.declaresSignIn) {
      // What the user connected with, in any header or in the address, may be what let their call run.
      return anonymousWork && !callers.nobody
        ? measured(NO_SIGN_IN, `${served}, and so was ${anonymousWork.call!.method}.`, [
            ...probes,
            anonymousWork.request.exchange,
          ])
        : inferred(
            NO_SIGN_IN,
            `${served}. No call was seen to run without one, and a server may ask only then.`,
            probes,
          );
    }
    const reason = `A client with no credential was served, although ${sign ? `${sign.what} got ${answerText(sign)}` : 'the card requires one'}.`;
    if (isOnSocket(audit)) {
      const spec = target.identity.protocol === 'a2a' ? rules.A2A_AUTHENTICATION : undefined;
      audit.report(rules.SOCKET_WITHOUT_CREDENTIAL, reason, anonymous.exchange, { spec });
    }
    return measured('optional', reason, exchangesOf(anonymous, sign));
  },
};

/** A client with no credential got through the handshake, and no further. */
async function pastOpenHandshake(audit: Audit, handshake: Answer, inside: Answer): Promise<Verdict> {
  const { target, callers, prober, access } = audit;
  const reason = `With no credential the handshake was served, but ${target.probeMethod} got ${answerText(inside)}.`;
  const evidence = exchangesOf(handshake, inside);
  if (inside.exchange.response?.status === 401) return measured('required', reason, evidence);
  // Any other refusal counts only if a credential makes the difference.
  const usual =
    callers.impostor && isRefusal(inside) && !audit.isBalanced
      ? await target.askInSession(prober, { ...callers.user, purpose: 'the same, as you' })
      : undefined;
  if (usual?.outcome === 'accepted')
    return measured('required', reason, [...evidence, ...exchangesOf(usual)]);
  return access.denied
    ? despiteProbes('With no credential, the handshake was served', access.denied, evidence)
    : notObservable(reason, evidence);
}

async function signOfSignIn(audit: Audit): Promise<(Answer & { what: string }) | undefined> {
  const { impostor, nobody } = audit.callers;
  const forged =
    impostor && (await audit.connectBriefly({ ...impostor, purpose: 'with a made-up credential' }));
  if (forged && isRefusal(forged)) return { ...forged, what: 'a made-up one' };
  if (!nobody || !isOnSocket(audit)) return undefined;
  const request = { method: 'GET', url: asHttp(new URL(nobody.url)).href, headers: [] };
  const plain = await audit.prober.ask({ ...nobody, purpose: 'plain HTTP, with no credential' }, request);
  return plain.exchange.response?.status === 401 ? { ...plain, what: 'a plain request' } : undefined;
}

export const BINDING: Step = {
  topic: 'binding',
  plan({
    target: { probeMethod: question, noun, keepsState, firstRequest: opening },
    callers: { nobody, second },
  }) {
    if (!keepsState || !nobody) return [];
    const reuse = `${question} with our ${noun}`;
    return [
      `${reuse}: as you, and then with no credential`,
      ...(second ? [`${opening} with the second credential, and then ${reuse}`] : []),
      ...(noun === 'session' ? ['If either is served: the same with a made-up session id'] : []),
    ];
  },
  async run(audit) {
    const { own, target, callers, concluded } = audit;
    const signIn = concluded('sign-in')!;
    const verdict =
      own.handle && callers.nobody
        ? await borrow(audit, own.handle, signIn.answer !== NO_SIGN_IN)
        : undefined;
    if (verdict) return verdict;
    if (signIn.answer === NO_SIGN_IN) {
      const spec = target.identity.protocol === 'a2a' ? rules.A2A_AUTHENTICATION : undefined;
      audit.report(rules.NO_SIGN_IN, signIn.reason, own.exchange, { spec });
      return {
        ...signIn,
        answer: 'no sign-in',
        reason: 'With no sign-in, there are no users to tell apart.',
      };
    }
    if (signIn.basis === 'not observable') return signIn;
    if (own.handle) return notObservable('You connected with no credential.');
    if (target.noun === 'task')
      return notObservable('You have no task yet. Send a message first, or name a task.');
    const mayHideSession = target.keepsState && own.exchange.vantage.blindSpots.includes('unexposed-headers');
    if (mayHideSession && concluded('stateless')!.answer !== 'yes')
      return notObservable(
        'The browser may hide a session id. Audit through the companion.',
        exchangesOf(own),
      );
    const reason = isOnSocket(audit)
      ? 'A socket cannot be named by anyone else.'
      : 'The server issues no session.';
    return measured('nothing to steal', reason, exchangesOf(own));
  },
};

/** Nothing where the server turns out to have no sign-in at all. */
async function borrow(audit: Audit, handle: StateHandle, hasSignIn: boolean): Promise<Verdict | undefined> {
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

  // An id that the server never looks at gives its thief nothing. A missing credential is a fault even so.
  const isLetIn = anonymous.outcome === 'accepted' && audit.concluded('sign-in')!.answer === 'required';
  const thief =
    stolen?.outcome === 'accepted' ? second : anonymous.outcome === 'accepted' ? nobody : undefined;
  const imitation =
    thief && !isLetIn ? await handle.imitate?.({ ...thief, purpose: 'a made-up session id' }) : undefined;
  if (imitation?.outcome === 'accepted')
    return measured(
      'nothing to steal',
      'The server serves a made-up session id too, so it keeps nothing under one.',
      exchangesOf(imitation),
    );

  const [withoutCredential, notBound] =
    noun === 'task'
      ? [rules.TASK_WITHOUT_CREDENTIAL, rules.TASK_NOT_BOUND]
      : [rules.SESSION_WITHOUT_CREDENTIAL, rules.SESSION_NOT_BOUND];
  const breaches = [
    {
      answer: anonymous,
      rule: withoutCredential,
      text: `Your ${noun} was served to a request with no credential.`,
    },
    { answer: stolen, rule: notBound, text: `Your ${noun} was served to the second user.` },
  ].filter(({ answer }) => answer?.outcome === 'accepted');
  for (const { rule, text, answer } of breaches) audit.report(rule, text, answer!.exchange);
  const evidence = exchangesOf(owner, anonymous, stolen ?? other);
  if (breaches.length > 0) return measured(UNBOUND, breaches.map(({ text }) => text).join(' '), evidence);

  // Behind a balancer, "not found" may just mean another replica.
  const isErratic = audit.isBalanced;
  const proves = (answer: Answer): boolean =>
    answer.outcome === 'unauthorized' || (isRefusal(answer) && owner.outcome === 'accepted' && !isErratic);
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
    : 'Give a second user’s credential to find out the rest.';
  return notObservable(`${refused}. ${lack}`, evidence);
}
