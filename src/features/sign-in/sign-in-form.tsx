import { useState, type ComponentProps, type ReactElement } from 'react';
import { clientMetadata } from '../../core/auth/oauth/options';
import type { SignInView } from '../../core/auth/sign-in-view';
import { joined } from '../../core/model/phrases';
import type { GrantType, KeyScheme, Scheme } from '../../core/net/credentials/scheme';
import { REDIRECT_URI } from '../../state/connections/sign-in';
import { Button } from '../../ui/controls/button';
import { CopyButton } from '../../ui/controls/copy-button';
import { Input, Remark, Select } from '../../ui/controls/fields';
import { Problem } from '../../ui/layout/pane';
import styles from './sign-in.module.css';
import type { Options, SignInControls } from './use-sign-in';

const KINDS = {
  'api-key': 'API key',
  oauth: 'OAuth 2',
  openid: 'OpenID Connect',
  unsupported: 'not supported',
};

const kindOf = (scheme: Scheme): string =>
  scheme.type === 'http' ? `HTTP ${scheme.scheme}` : KINDS[scheme.type];

/** The form for one of the security schemes in an agent card, or else for OAuth as MCP discovers it. */
export function SignInForm({ view, controls }: { view: SignInView; controls: SignInControls }): ReactElement {
  const { scheme, problem } = controls;
  return (
    <div className={styles.column}>
      {scheme && (
        <Select
          label="Scheme"
          hint={scheme.description}
          options={view.schemes.map((each) => [
            each.name,
            joined(each.name, kindOf(each), each.isRequired && 'required', each.isGiven && 'given'),
          ])}
          value={scheme.name}
          onChange={(name) => controls.setOptions({ scheme: name })}
        />
      )}
      {scheme?.type === 'unsupported' ? (
        <Remark>{scheme.reason}</Remark>
      ) : scheme && !('scopes' in scheme) ? (
        <KeyForm key={scheme.name} scheme={scheme} onGive={controls.giveKey} />
      ) : view.hasOwnAuthorization ? (
        <p>
          The bearer token or Authorization header in the address bar takes precedence over OAuth. To sign in,
          clear it and connect again.
        </p>
      ) : (
        <OAuthForm view={view} controls={controls} />
      )}
      <Problem>{problem}</Problem>
    </div>
  );
}

const PLACES = { header: 'header', query: 'query parameter', cookie: 'cookie' };

function KeyForm({
  scheme,
  onGive,
}: {
  scheme: KeyScheme;
  onGive: (user: string, secret: string) => void;
}): ReactElement {
  const [user, setUser] = useState('');
  const [secret, setSecret] = useState('');
  const isBasic = scheme.type === 'http' && scheme.scheme.toLowerCase() === 'basic';
  return (
    <form
      className={styles.form}
      autoComplete="off"
      spellCheck={false}
      onSubmit={(event) => (event.preventDefault(), onGive(user, secret))}
    >
      {isBasic && <Input label="User name" value={user} onChange={setUser} />}
      <Input
        label={isBasic ? 'Password' : scheme.type === 'http' ? 'Token' : 'API key'}
        type="password"
        autoComplete="off"
        value={secret}
        onChange={setSecret}
      />
      <div className={styles.actions}>
        <Button type="submit" variant="primary">
          Sign in
        </Button>
        <Remark>
          It is sent with every request, in the{' '}
          {scheme.type === 'http' ? 'header Authorization' : `${PLACES[scheme.place]} ${scheme.key}`}.
        </Remark>
      </div>
    </form>
  );
}

const GRANTS: [GrantType, string][] = [
  ['authorization_code', 'Authorization code'],
  ['client_credentials', 'Client credentials'],
];

function OAuthForm({ view, controls }: { view: SignInView; controls: SignInControls }): ReactElement {
  const { options, scheme } = controls;
  const { grantType = 'authorization_code', documentUrl } = options;
  const needsUser = grantType === 'authorization_code';
  const stepUp = view.refusal?.stepUp;
  const field = (
    label: string,
    key: keyof Options,
    props: Omit<ComponentProps<'input'>, 'value' | 'onChange'>,
  ): ReactElement => (
    <Input
      label={label}
      {...props}
      value={options[key] ?? ''}
      onChange={(value) => controls.setOptions({ [key]: value })}
    />
  );
  const needsClientId = view.steps.some(({ wantsClient }) => wantsClient);
  // Only an authorization server's metadata can say where to register.
  const mayRegister = needsUser && !(scheme?.type === 'oauth' && scheme.metadataUrl === undefined);
  const document = (): string =>
    JSON.stringify({ client_id: documentUrl?.trim(), ...clientMetadata(REDIRECT_URI) }, undefined, 2);
  return (
    <form
      className={styles.form}
      autoComplete="off"
      spellCheck={false}
      onSubmit={(event) => (event.preventDefault(), controls.signIn())}
    >
      <Select
        label="Grant"
        options={GRANTS.filter(([type]) => scheme?.type !== 'oauth' || scheme.flows[type])}
        value={grantType}
        onChange={(type) => controls.setOptions({ grantType: type })}
      />
      {field('Scopes', 'scope', { placeholder: 'As the server asks' })}
      {field('Client id', 'clientId', {
        placeholder: mayRegister && !needsClientId ? 'Registered for you' : undefined,
        'aria-invalid': needsClientId,
      })}
      {field('Client secret', 'clientSecret', {
        type: 'password',
        autoComplete: 'off',
        placeholder: needsUser ? 'If it has one' : undefined,
      })}
      {needsUser && (
        <>
          <div className={styles.wide}>
            {field('Client metadata document', 'documentUrl', {
              placeholder: 'Its https address, in place of a client id',
            })}
            {documentUrl && <CopyButton label="Copy the document" text={document} />}
          </div>
          <div className={styles.wide}>
            <Remark>
              Redirect URI: <code>{REDIRECT_URI}</code>
            </Remark>
            <CopyButton variant="quiet" text={() => REDIRECT_URI} />
          </div>
        </>
      )}
      <div className={styles.actions}>
        <Button type="submit" variant={view.isSignedIn && !view.refusal ? 'plain' : 'primary'}>
          {stepUp ? `Ask for ${stepUp}` : view.isSignedIn ? 'Sign in again' : 'Sign in'}
        </Button>
      </div>
    </form>
  );
}
