import type { ComponentProps, ReactElement } from 'react';
import { clientMetadata } from '../../core/auth/oauth/options';
import type { SignInView } from '../../core/auth/sign-in-view';
import type { GrantType } from '../../core/net/credentials/scheme';
import { REDIRECT_URI } from '../../state/connections/sign-in';
import { Button } from '../../ui/controls/button';
import { CopyButton } from '../../ui/controls/copy-button';
import { Labelled, Remark, Select } from '../../ui/controls/fields';
import styles from './sign-in.module.css';
import type { Options, SignInControls } from './use-sign-in';

const GRANTS: [GrantType, string][] = [
  ['authorization_code', 'Authorization code'],
  ['client_credentials', 'Client credentials'],
];

export function OAuthForm({ view, controls }: { view: SignInView; controls: SignInControls }): ReactElement {
  const { options, scheme } = controls;
  const { grantType = 'authorization_code', documentUrl } = options;
  const needsUser = grantType === 'authorization_code';
  const stepUp = view.refusal?.stepUp;
  const field = (label: string, key: keyof Options, props: ComponentProps<'input'>): ReactElement => (
    <Labelled label={label}>
      <input
        {...props}
        value={options[key] ?? ''}
        onChange={(event) => controls.setOptions({ [key]: event.target.value })}
      />
    </Labelled>
  );
  const isWanted = view.steps.some(({ wantsClient }) => wantsClient);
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
      <Labelled label="Grant">
        <Select
          options={GRANTS.filter(([type]) => scheme?.type !== 'oauth' || scheme.flows[type])}
          value={grantType}
          onChange={(type) => controls.setOptions({ grantType: type })}
        />
      </Labelled>
      {field('Scopes', 'scope', { placeholder: 'As the server asks' })}
      {field('Client id', 'clientId', {
        placeholder: mayRegister && !isWanted ? 'Registered for you' : undefined,
        'aria-invalid': isWanted,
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
