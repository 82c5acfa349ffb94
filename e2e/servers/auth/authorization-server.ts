import { generateKeyPairSync } from 'node:crypto';
import express from 'express';
import { jwtVerify } from 'jose';
import Provider from 'oidc-provider';
import MemoryAdapter from 'oidc-provider/lib/adapters/memory_adapter.js';
import { listen } from '../http/listen';

export const SERVICE = { clientId: 'service', clientSecret: 'planted-service-secret' };

// An RSA key takes hundreds of times as long to make.
const ALGORITHM = 'ES256';
const { privateKey, publicKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });

/** Its own pages for these load a font from elsewhere. */
const CONSENT_PAGE = `<!doctype html><html lang="en"><title>Sign in</title><form method="post">
<button name="answer" value="allow">Allow</button> <button name="answer" value="deny">Deny</button></form></html>`;

/**
 * oidc-provider, giving JWTs for the scopes read and write. Its `url` is the issuer. `redirectUri` registers the
 * client "preregistered", and `clients` any others. Whoever presses Allow is the user "tester". After it has shown
 * `consentPages`, it allows each sign-in unasked.
 */
export async function startAuthorizationServer(options = {}) {
  const { path = '', audience } = options;
  let { consentPages = Infinity } = options;
  const app = express();
  const listener = await listen(app);
  const url = listener.url + path;
  const provider = new Provider(url, configuration(options));
  /** Every token request's form, and every answer to one. */
  const tokenRequests = [];
  const issued = [];
  const authorizations = [];
  const paths = [];
  provider.use(async (context, next) => {
    await next();
    if (context.oidc?.route === 'authorization') authorizations.push(context.query);
    if (context.oidc?.route === 'device_authorization') context.body.interval = 0.05;
    if (context.oidc?.route !== 'token') return;
    tokenRequests.push({ ...context.oidc.body });
    issued.push(context.body);
  });

  app.use((req, _res, next) => (paths.push(req.path), next()));
  app.all(`${path}/consent/:id`, express.urlencoded(), async (req, res) => {
    if (req.method === 'GET' && consentPages-- > 0)
      return void res.set('Cross-Origin-Opener-Policy', 'same-origin').send(CONSENT_PAGE);
    const { params } = await provider.interactionDetails(req, res);
    const denial = { error: 'access_denied', error_description: 'The user said no' };
    await provider.interactionFinished(
      req,
      res,
      req.body?.answer === 'deny' ? denial : await allowance(provider, params, audience),
    );
  });
  // Registration and the well-known addresses that it lacks have no CORS headers of their own.
  app.use((req, res, next) => {
    res.set({
      'Access-Control-Allow-Origin': req.get('origin') ?? '*',
      'Access-Control-Allow-Headers': req.get('access-control-request-headers') ?? '',
    });
    return req.method === 'OPTIONS' ? res.sendStatus(204) : next();
  });
  app.use(path || '/', provider.callback());

  const claimsOf = (token, expected) =>
    jwtVerify(token, publicKey, { issuer: url, audience: expected }).then(
      ({ payload }) => payload,
      () => undefined,
    );
  /** Does what the user of the device flow does on the other device. */
  async function enterCode(userCode) {
    const code = await provider.DeviceCode.findByUserCode(userCode.replace('-', ''));
    const { login, consent } = await allowance(provider, code.params, audience);
    const { scope, resource } = code.params;
    await Object.assign(code, login, consent, { scope, resource }).save();
  }
  return { ...listener, url, enterCode, tokenRequests, issued, authorizations, paths, claimsOf };
}

async function allowance(provider, { client_id: clientId, scope = '', resource }, audience) {
  const grant = new provider.Grant({ accountId: 'tester', clientId });
  grant.addOIDCScope(scope);
  grant.addResourceScope(resource ?? audience, scope.match(/read|write/g)?.join(' ') ?? '');
  return { login: { accountId: 'tester' }, consent: { grantId: await grant.save() } };
}

function configuration({ path = '', registers = true, redirectUri, audience, clients = [] }) {
  const service = {
    client_id: SERVICE.clientId,
    client_secret: SERVICE.clientSecret,
    grant_types: ['client_credentials'],
    response_types: [],
  };
  const preregistered = {
    client_id: 'preregistered',
    token_endpoint_auth_method: 'none',
    grant_types: ['authorization_code', 'refresh_token'],
    redirect_uris: [redirectUri],
  };
  return {
    // It warns of its own class, on every start.
    adapter: class extends MemoryAdapter {},
    clients: [service, ...(redirectUri ? [preregistered] : []), ...clients],
    jwks: { keys: [privateKey.export({ format: 'jwk' })] },
    clientDefaults: { id_token_signed_response_alg: ALGORITHM },
    cookies: { keys: ['test'] },
    scopes: ['openid', 'offline_access', 'read', 'write'],
    ttl: {
      AccessToken: 600,
      ClientCredentials: 600,
      DeviceCode: 600,
      IdToken: 600,
      Grant: 600,
      Interaction: 600,
      RefreshToken: 600,
      Session: 600,
    },
    clientBasedCORS: () => true,
    findAccount: (_context, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
    interactions: { url: (_context, { uid }) => `${path}/consent/${uid}` },
    renderError: (context, out) => void (context.body = out),
    features: {
      devInteractions: { enabled: false },
      registration: { enabled: registers },
      clientCredentials: { enabled: true },
      deviceFlow: { enabled: true },
      dPoP: { enabled: true },
      revocation: { enabled: true },
      resourceIndicators: {
        enabled: true,
        defaultResource: () => audience,
        useGrantedResource: () => true,
        getResourceServerInfo: () => ({
          scope: 'read write',
          accessTokenFormat: 'jwt',
          jwt: { sign: { alg: ALGORITHM } },
        }),
      },
    },
  };
}
