import { SERVICE, startA2aAgent, startAuthorizationServer, startProtectedMcp } from './servers';
import { expect, test as base } from './support/fixtures';
import { storedText, untilKept } from './support/storage';

const test = base.extend({
  /** Starts a protected server and its authorization server, and has the page be refused by it. */
  refused: async ({ ui, serve, site }, provide) => {
    await provide(async (issuerOptions = {}, serverOptions = {}) => {
      const issuer = await serve(
        startAuthorizationServer({ redirectUri: `${site.url}oauth-callback.html`, ...issuerOptions }),
      );
      const server = await serve(startProtectedMcp(issuer, serverOptions));
      await ui.tryToConnect(server.url);
      await expect(ui.alert).toContainText('wants credentials');
      return { issuer, server };
    });
  },
});

async function signIn(ui) {
  await ui.button('Sign in').click();
  await ui.authorize('Continue');
  await expect(ui.button('Signed in')).toBeVisible();
}

async function expectToAdd(ui) {
  await ui.call('add', { a: 2, b: 3 });
  await ui.expectState('completed');
}

const field = (ui, name) => ui.signInPanel.getByLabel(name, { exact: true });

test('the code flow works from a static page under a sub-path, and shows its work', async ({
  app,
  page,
  refused,
  site,
}) => {
  const { issuer, server } = await refused();
  const [firstRow] = await app.rows();
  await signIn(app);
  await expectToAdd(app);
  expect((await app.rows())[0]).toEqual(firstRow);
  expect(issuer.authorizations).toMatchObject([
    { redirect_uri: `${site.url}oauth-callback.html`, resource: server.url },
  ]);

  await app.button('Signed in').click();
  await expect(app.signInPanel.getByRole('img', { name: 'done' })).toHaveCount(6);
  await expect(app.signInPanel.getByRole('region', { name: 'Token' })).toContainText(
    /Scopesread.*in \d+ min.*subtester/s,
  );
  await app.signInStep('Token').getByRole('button').click();
  await expect(app.detail).toContainText('MASKED-access_token');

  await untilKept(page);
  const { access_token, refresh_token } = issuer.issued[0];
  const everywhere = [
    await app.texts(),
    await storedText(page),
    await app.exported('wirelens'),
    await app.exported('har'),
  ].join();
  for (const secret of [access_token, refresh_token, issuer.tokenRequests[0].code])
    expect(everywhere).not.toContain(secret);

  await app.button('Sign out').click();
  await expect(app.connections.getByRole('listitem')).toHaveCount(0);
  await app.tryToConnect(server.url);
  await expect(app.alert).toContainText('no Authorization header');
});

test('case 21: the checklist shows the step that CORS blocks, and a pasted token wins', async ({
  app,
  page,
  refused,
}) => {
  const { server, issuer } = await refused({}, { cors: 'endpoint', pasted: 'pasted-token' });
  await app.button('Sign in').click();
  await expect(app.signInStep('Challenge')).toContainText('not observable');
  await expect(app.signInStep('Resource metadata').getByRole('alert')).toContainText(
    /CORS probably blocks.*oauth-protected-resource.*companion.*paste a bearer token.*Access-Control-Allow-Origin/s,
  );
  await page.getByRole('textbox', { name: 'Bearer token' }).fill('pasted-token');
  await app.connect(server.url);
  await expectToAdd(app);
  await expect(app.signInPanel).toBeHidden();
  await app.button('Credentials').click();
  await expect(app.signInPanel).toContainText('wins over OAuth');
  expect(issuer.paths).toEqual([]);
});

for (const cors of ['endpoint', 'none']) {
  test(`case 21: through the relay, it works with CORS on ${cors}`, async ({ ui, companion, refused }) => {
    await companion();
    await refused({}, { cors, metadataPath: '/only/in/the/challenge' });
    await signIn(ui);
    await expectToAdd(ui);
  });
}

test('case 22: asks for a client id, and shows the redirect URI to register', async ({
  app,
  refused,
  site,
}) => {
  await refused({ path: '/realms/dev', registers: false }, { metadataPath: '/odd/place.json' });
  await app.button('Sign in').click();
  await app.button('Continue').click();
  await expect(app.signInStep('Client id').getByRole('alert')).toContainText('does not register clients');
  await expect(app.signInPanel).toContainText(`${site.url}oauth-callback.html`);
  await field(app, 'Client id').fill('preregistered');
  await app.authorize('Sign in', 'Deny');
  await expect(app.signInStep('Authorization').getByRole('alert')).toContainText('access_denied');
  await app.authorize('Sign in');
  await expectToAdd(app);
});

test('case 23: refreshes in plain sight, and steps up with consent', async ({ app, refused }) => {
  const { server } = await refused();
  await signIn(app);
  await expectToAdd(app);
  server.revoke();
  await expectToAdd(app);
  await expect(app.row('sending it again with the new token')).toBeVisible();

  await app.call('erase');
  await expect(app.signInPanel).toContainText('erase needs the scope “write”');
  await app.authorize('Ask for read offline_access write');
  await app.button('Send erase again').click();
  await expect(app.card).toContainText('erased');
  await expect(app.cards).toHaveCount(4);
});

test('client credentials need no other tab, and their secret is stored nowhere', async ({
  app,
  page,
  refused,
}) => {
  await refused();
  await app.button('Sign-in options').click();
  await app.signInPanel.getByRole('combobox', { name: 'Grant' }).selectOption('Client credentials');
  await field(app, 'Client id').fill(SERVICE.clientId);
  await field(app, 'Client secret').fill(SERVICE.clientSecret);
  await app.button('Sign in').click();
  await app.button('Continue').click();
  await expectToAdd(app);
  await untilKept(page);
  expect(await storedText(page)).not.toMatch(
    new RegExp(`${SERVICE.clientSecret}|${btoa(`service:${SERVICE.clientSecret}`)}`),
  );
});

test('after a reload, Reconnect leads to signing in again', async ({ app, page, refused }) => {
  await refused();
  await signIn(app);
  await expectToAdd(app);
  await untilKept(page);
  await page.reload();
  await app.button('Reconnect').click();
  await signIn(app);
  await expectToAdd(app);
  await expect(app.cards).toHaveCount(2);
});

test('the banner’s button starts signing in while the panel is open', async ({ app, refused }) => {
  const { server } = await refused();
  await app.button('Sign-in options').click();
  await expect(app.signInPanel).toContainText(`Sign in to ${new URL(server.url).host}/mcp`);
  await app.tryToConnect(server.url);
  await app.alert.getByRole('button', { name: 'Sign in', exact: true }).click();
  await app.authorize('Continue');
  await expectToAdd(app);
});

test('a sign-in that ends behind another server’s panel connects its own', async ({ app, page, refused }) => {
  const { server } = await refused();
  await app.button('Sign in').click();
  const [tab] = await Promise.all([page.context().waitForEvent('page'), app.button('Continue').click()]);
  const other = await refused();
  await app.button('Sign-in options').click();
  await tab.getByRole('button', { name: 'Allow' }).click({ noWaitAfter: true });
  await expect(app.connections.getByRole('button', { pressed: true })).toHaveAttribute('title', server.url);
  await expect(app.signInPanel.getByRole('heading')).toContainText(new URL(other.server.url).host);
});

test('each server’s refusal opens the panel, and stays away once dismissed', async ({ app, serve }) => {
  const issuer = await serve(startAuthorizationServer());
  const refuseCall = async () => {
    const { url } = await serve(startProtectedMcp(issuer, { isLazy: true }));
    await app.connect(url);
    await app.call('erase');
    await expect(app.signInPanel.getByRole('heading')).toContainText(new URL(url).host);
    return app.connections.getByTitle(url);
  };
  const chips = [await refuseCall(), await refuseCall()];
  for (const chip of chips) {
    await chip.click();
    await expect(app.signInPanel).toContainText(new URL(await chip.getAttribute('title')).host);
    await app.button('Close the sign-in panel').click();
  }
  for (const chip of chips) {
    await chip.click();
    await expect(chip).toHaveAttribute('aria-pressed', 'true');
    await expect(app.signInPanel).toBeHidden();
  }
});

test('a redirect that no tab is waiting for says so', async ({ page, site }) => {
  await page.goto(`${site.url}oauth-callback.html?code=1&state=2`);
  await expect(page.getByRole('status')).toContainText('No Wirelens tab is waiting');
  expect(page.url()).not.toContain('code');
});

test('an agent’s card offers its schemes, and the extended card follows', async ({ app, page, serve }) => {
  const securitySchemes = {
    login: { httpAuthSecurityScheme: { scheme: 'Basic' } },
    key: { apiKeySecurityScheme: { location: 'header', name: 'X-Key' } },
    certificate: { mtlsSecurityScheme: {} },
  };
  await app.connect(
    (await serve(startA2aAgent({ securitySchemes, admits: (req) => req.get('x-key') === 'k-123456' }))).url,
  );
  await app.message('hello');
  await expect(app.signInPanel).toContainText('wants credentials for hello');
  const schemes = app.signInPanel.getByRole('combobox', { name: 'Scheme' });
  await expect(schemes.getByRole('option')).toHaveText([
    'login · HTTP Basic',
    'key · API key',
    'certificate · not supported',
  ]);
  await schemes.selectOption('key');
  await field(app, 'API key').fill('k-123456');
  await app.button('Sign in').click();
  await expect(page.getByRole('option', { name: 'members-only' })).toBeVisible();
  await app.button('Send hello again').click();
  await expect(app.cards).toHaveCount(2);
  await app.expectState('completed');
});

test('an agent’s panel claims neither a registration nor a sign-in that it lacks', async ({ app, serve }) => {
  const authorizationCode = { authorizationUrl: 'http://127.0.0.1/auth', tokenUrl: 'http://127.0.0.1/token' };
  const securitySchemes = {
    oauth: { oauth2SecurityScheme: { flows: { authorizationCode } } },
    key: { apiKeySecurityScheme: { location: 'header', name: 'X-Key' } },
  };
  await app.connect((await serve(startA2aAgent({ securitySchemes, admits: () => false }))).url);
  await app.message('hello');
  await expect(field(app, 'Client id')).not.toHaveAttribute('placeholder');
  await app.signInPanel.getByRole('combobox', { name: 'Scheme' }).selectOption('key');
  await field(app, 'API key').fill('wrong-key');
  await app.button('Sign in').click();
  await expect(app.signInPanel).toContainText('refused the credentials');
  await expect(app.signInPanel.getByRole('heading')).toContainText('Sign in to');
});
