/** What every command that connects does about `login`. The OAuth code is loaded only for a server that has a login. */
import { existsSync } from 'node:fs';
import { signInIdOf } from '../../core/auth/sign-in-id';
import type { Engine } from '../../core/engine/engine';
import { shellArgument } from '../../core/formats/snippets/literals';
import { isAuthorization } from '../../core/net/credentials';
import type { Target } from '../../core/relay/messages';
import { plainReason } from '../errors';
import { labelOf } from '../inputs/targets';
import { tell } from '../terminal';
import { loginPath } from './login-path';

/** Nothing for a stdio server, or for an address that does not parse. */
export const signInIdFor = ({ address }: Target): string | undefined =>
  /^(http|ws)s?:/.test(address) && URL.canParse(address) ? signInIdOf(new URL(address)) : undefined;

/** The user's own Authorization header wins over a login. */
const loginIdOf = (target: Target): string | undefined =>
  target.headers.some(isAuthorization) ? undefined : signInIdFor(target);

export async function attachLogin(engine: Engine, target: Target): Promise<void> {
  const id = loginIdOf(target);
  if (id === undefined || !existsSync(loginPath(id))) return;
  const file = new (await import('./login-file')).LoginFile(id);
  const [saved] = file.read();
  if (!saved) return;
  await engine.attachLogin(id, {
    saved,
    update: (renew) =>
      file
        .locked(async () => {
          const [latest, ...replaced] = file.read();
          const renewed = latest && (await renew(latest));
          if (renewed) await file.write([renewed, ...replaced]);
        })
        .catch((error: unknown) => tell(`The login was not renewed. ${plainReason(error)}`)),
  });
}

/** What to run, if the server has refused a request for want of a token or a scope. */
export async function loginAdvice(engine: Engine, target: Target): Promise<string | undefined> {
  const id = loginIdOf(target);
  if (id === undefined || !engine.wantsSignIn(id)) return undefined;
  const { refusal, steps, isSignedIn } = (await engine.signInView(id))!;
  const { stepUp } = refusal!;
  const server = shellArgument(labelOf(target));
  const how = target.name === undefined ? 'run' : 'run this, with any --config or --env that you gave here';
  const run = `${how}: wirelens login ${server}`;
  if (stepUp) return `To get that scope, ${run} --scope ${shellArgument(stepUp)}`;
  const failure = steps.find(({ name, state }) => name === 'Refresh' && state === 'failed')?.text;
  return `${failure ? `The login could not be renewed: ${failure} ` : ''}To sign in${isSignedIn ? ' again' : ''}, ${run}`;
}
