import type { ReactElement } from 'react';
import type { SignInView } from '../../core/auth/sign-in-view';
import { joined } from '../../core/model/phrases';
import type { Scheme } from '../../core/net/credentials/scheme';
import { Labelled, Remark, Select } from '../../ui/controls/fields';
import { Problem } from '../../ui/layout/pane';
import { KeyForm } from './key-form';
import { OAuthForm } from './oauth-form';
import styles from './sign-in.module.css';
import type { SignInControls } from './use-sign-in';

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
        <Labelled label="Scheme" hint={scheme.description}>
          <Select
            options={view.schemes.map((each) => [
              each.name,
              joined(each.name, kindOf(each), each.isRequired && 'required', each.isGiven && 'given'),
            ])}
            value={scheme.name}
            onChange={(name) => controls.setOptions({ scheme: name })}
          />
        </Labelled>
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
