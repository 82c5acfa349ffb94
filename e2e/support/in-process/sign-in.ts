import { visit } from '../../servers/auth/visit';

export const REDIRECT_URI = 'http://localhost/oauth-callback.html';

/** Signs in on an engine in process, as a user who agrees to everything unless `user` does otherwise. */
export async function signIn(engine, id, options = {}, user = {}) {
  const { consent = () => engine.consent(id), browse = visit } = user;
  const outcome = engine.signIn(id, { redirectUri: REDIRECT_URI, ...options });
  const ended = outcome.then(() => undefined);
  for (let seen = -1; (seen = await Promise.race([ended, engine.nextChange(seen)])) !== undefined;) {
    const { question } = await engine.signInView(id);
    if (question?.type === 'consent') consent(question.origins);
    if (question?.type === 'visit' && !engine.finishSignIn(await browse(question.url))) engine.stopSignIn(id);
  }
  return outcome;
}

/** The checklist, as each step's state by its name. */
export const statesOf = ({ steps }) => Object.fromEntries(steps.map(({ name, state }) => [name, state]));
