import { SERVICE, startA2aAgent, startAuthorizationServer, startProtectedMcp } from '../servers';
import { expect, test as base } from '../support/fixtures';
import { storedText, untilKept } from '../support/storage';
import { failToConnect } from './failing';

const test = base.extend({
  /** Starts a protected server and its authorization server, and has the page be refused by it. */
  refused: async ({ ui, serve, site }, provide) => {
    await provide(async (issuerOptions = {}, serverOptions = {}, oauth?) => {
      const issuer = await serve(
        startAuthorizationServer({
          redirectUri: `${site.url}oauth-callback.html`,
          consentPages: 1,
          ...issuerOptions,
        }),
      );
      const server = await serve(startProtectedMcp(issuer, serverOptions));
      await (oauth
        ? ui.tryToConnect(JSON.stringify({ url: server.url, oauth }))
        : failToConnect(ui, server.url));
      await expect(ui.alert.filter({ hasText: new URL(server.url).host })).toContainText('wants credentials');
      return { issuer, server };
    });
  },
});

test.use({ withoutMonaco: true });

/** Listing the tools takes the token. */
async function expectAdmitted(ui, server) {
  await expect(ui.connections.getByRole('button', { pressed: true })).toHaveAttribute('title', server.url);
  await expect(ui.field('a')).toBeVisible();
}

async function expectToAdd(ui, server) {
  await expectAdmitted(ui, server);
  await ui.callByScript('add', { a: 2, b: 3 });
  await ui.expectState('completed');
}

const field = (ui, name) => ui.signInPanel.getByLabel(name, { exact: true });

test('the code flow works from a static page under a sub-path', async ({ app, page, refused, site }) => {
  const { issuer, server } = await refused();

  await test.step('signs in, and keeps the rows from before', async () => {
    const [firstRow] = await app.rows();
    await app.button('Sign in').click();
    await app.authorize('Continue');
    await expect(app.button('Signed in')).toBeVisible();
    await expectToAdd(app, server);
    expect((await app.rows())[0]).toEqual(firstRow);
    expect(issuer.authorizations).toMatchObject([
      { redirect_uri: `${site.url}oauth-callback.html`, resource: server.url },
    ]);
  });

  await test.step('shows each step and the token', async () => {
    await app.button('Signed in').click();
    await expect(app.signInPanel.getByRole('img', { name: 'done' })).toHaveCount(6);
    await expect(app.signInPanel.getByRole('region', { name: 'Token' })).toContainText(
      /Scopesread.*in \d+ min.*subtester/s,
    );
    await app.signInStep('Token').getByRole('button').click();
    await expect(app.detail).toContainText('MASKED-access_token');
    await app.button('Close the sign-in panel').click();
  });

  await test.step('steps up with consent', async () => {
    await app.callByScript('erase');
    await expect(app.signInPanel).toContainText('erase needs the scope “write”');
    await app.authorize('Ask for read offline_access write', { isAsked: false });
    await app.button('Send erase again').click();
    await expect(app.card).toContainText('erased');
    await expect(app.cards).toHaveCount(3);
  });

  await test.step('shows, stores and exports no secret', async () => {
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
  });

  await test.step('after a reload, Reconnect leads to signing in again', async () => {
    await page.reload();
    await app.button('Reconnect').click();
    await app.button('Sign in').click();
    await app.authorize('Continue', { isAsked: false });
    await expect(app.button('Signed in')).toBeVisible();
    await expectToAdd(app, server);
    await expect(app.cards).toHaveCount(4);
  });

  await test.step('signs out', async () => {
    await app.button('Signed in').click();
    await app.button('Sign out').click();
    await expect(app.connections.getByRole('listitem')).toHaveCount(0);
    await app.tryToConnect(server.url);
    await expect(app.alert).toContainText('no Authorization header');
  });
});

test('a redirect that no tab is waiting for says so', async ({ page, site }) => {
  // It would give a tab three seconds to answer.
  await page.addInitScript(() => {
    const after = setTimeout;
    window.setTimeout = (run) => after(run);
  });
  await page.goto(`${site.url}oauth-callback.html?code=1&state=2`);
  await expect(page.getByRole('status')).toContainText('No Wirelens tab is waiting');
  expect(page.url()).not.toContain('code');
});

async function endBehindAnotherPanel(app, context, refused) {
  const { server } = await refused();

  const tab = await test.step('the banner’s button starts it while the panel is open', async () => {
    await app.button('Sign-in options').click();
    await expect(app.signInPanel).toContainText(`Sign in to ${new URL(server.url).host}/mcp`);
    await app.tryToConnect(server.url);
    await app.alert.getByRole('button', { name: 'Sign in', exact: true }).click();
    const [opened] = await Promise.all([context.waitForEvent('page'), app.button('Continue').click()]);
    return opened;
  });

  await test.step('it ends behind another server’s panel, and connects its own', async () => {
    const other = await refused();
    await app.button('Sign-in options').click();
    await tab.getByRole('button', { name: 'Allow' }).click({ noWaitAfter: true });
    await expectAdmitted(app, server);
    await expect(app.signInPanel.getByRole('heading')).toContainText(new URL(other.server.url).host);
  });
  await app.button('Close the sign-in panel').click();
}

async function pasteTokenAfterCors(app, refused) {
  const { server, issuer } = await refused({}, { cors: 'endpoint', pasted: 'pasted-token' });
  await app.button('Sign in').click();
  await expect(app.signInStep('Challenge')).toContainText('not observable');
  await expect(app.signInStep('Resource metadata').getByRole('alert')).toContainText(
    /CORS probably blocks.*oauth-protected-resource.*companion.*paste a bearer token.*Access-Control-Allow-Origin/s,
  );
  await app.bearerToken.fill('pasted-token');
  await app.connect(server.url);
  await expectAdmitted(app, server);
  await expect(app.signInPanel).toBeHidden();
  await app.button('Credentials').click();
  await expect(app.signInPanel).toContainText('takes precedence over OAuth');
  expect(issuer.paths).toEqual([]);
}

test('the panel has a way in for each server', async ({ app, page, context, refused, site }) => {
  await test.step('a sign-in belongs to its server, whichever panel is open', () =>
    endBehindAnotherPanel(app, context, refused));

  await test.step('asks for a client id, and shows the redirect URI to register', async () => {
    const { server } = await refused(
      { path: '/realms/dev', registers: false, consentPages: 0 },
      { metadataPath: '/odd/place.json' },
    );
    await app.button('Sign in').click();
    await app.button('Continue').click();
    await expect(app.signInStep('Client id').getByRole('alert')).toContainText('does not register clients');
    await expect(app.signInPanel).toContainText(`${site.url}oauth-callback.html`);
    await field(app, 'Client id').fill('preregistered');
    await app.authorize('Sign in', { isAsked: false });
    await expectAdmitted(app, server);
  });

  await test.step('client credentials need no other tab, and their secret is stored nowhere', async () => {
    const { server } = await refused({}, {}, { clientId: SERVICE.clientId });
    await app.button('Sign-in options').click();
    await app.signInPanel.getByRole('combobox', { name: 'Grant' }).selectOption('Client credentials');
    await expect(field(app, 'Client id'), 'from the config').toHaveValue(SERVICE.clientId);
    await field(app, 'Client secret').fill(SERVICE.clientSecret);
    await app.button('Sign in').click();
    await app.button('Continue').click();
    await expectAdmitted(app, server);
    await untilKept(page);
    expect(await storedText(page)).not.toMatch(
      new RegExp(`${SERVICE.clientSecret}|${btoa(`service:${SERVICE.clientSecret}`)}`),
    );
  });

  await test.step('the checklist shows the step that CORS blocks, and a pasted token wins', () =>
    pasteTokenAfterCors(app, refused));
});

async function dismissTwoRefusals(app, serve) {
  const issuer = await serve(startAuthorizationServer());
  const refuseCall = async () => {
    const { url } = await serve(startProtectedMcp(issuer, { isLazy: true }));
    await app.connectByScript(url);
    await app.callByScript('erase');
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
}

test('a refused call opens the panel, with the schemes of an agent’s card', async ({ app, page, serve }) => {
  const key = { apiKeySecurityScheme: { location: 'header', name: 'X-Key' } };
  const schemes = app.signInPanel.getByRole('combobox', { name: 'Scheme' });
  async function signInWithKey(value) {
    await schemes.selectOption('key');
    await field(app, 'API key').fill(value);
    await app.button('Sign in').click();
  }

  await test.step('the right key brings the extended card', async () => {
    const securitySchemes = {
      login: { httpAuthSecurityScheme: { scheme: 'Basic' } },
      key,
      certificate: { mtlsSecurityScheme: {} },
    };
    const admits = (req) => req.get('x-key') === 'k-123456';
    await app.connectByScript((await serve(startA2aAgent({ securitySchemes, admits }))).url);
    await app.messageByScript('hello');
    await expect(app.signInPanel).toContainText('wants credentials for hello');
    await expect(schemes.getByRole('option')).toHaveText([
      'login · HTTP Basic',
      'key · API key',
      'certificate · not supported',
    ]);
    await signInWithKey('k-123456');
    await expect(page.getByRole('option', { name: 'members-only' })).toBeVisible();
    await app.button('Send hello again').click();
    await expect(app.cards).toHaveCount(2);
    await app.expectState('completed');
  });

  await test.step('it claims neither a registration nor a sign-in that it lacks', async () => {
    const authorizationCode = {
      authorizationUrl: 'http://127.0.0.1/auth',
      tokenUrl: 'http://127.0.0.1/token',
    };
    const securitySchemes = { oauth: { oauth2SecurityScheme: { flows: { authorizationCode } } }, key };
    await app.connectByScript((await serve(startA2aAgent({ securitySchemes, admits: () => false }))).url);
    await app.messageByScript('hello');
    await expect(field(app, 'Client id')).not.toHaveAttribute('placeholder');
    await signInWithKey('wrong-key');
    await expect(app.signInPanel).toContainText('refused the credentials');
    await expect(app.signInPanel.getByRole('heading')).toContainText('Sign in to');
  });

  await test.step('each server’s refusal opens it, and stays away once dismissed', () =>
    dismissTwoRefusals(app, serve));
});
