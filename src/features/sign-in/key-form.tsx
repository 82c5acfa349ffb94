import { useState, type ReactElement } from 'react';
import type { KeyScheme } from '../../core/net/credentials/scheme';
import { Button } from '../../ui/controls/button';
import { Labelled, Remark } from '../../ui/controls/fields';
import styles from './sign-in.module.css';

const PLACES = { header: 'header', query: 'query parameter', cookie: 'cookie' };

export function KeyForm({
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
      {isBasic && (
        <Labelled label="User name">
          <input value={user} onChange={(event) => setUser(event.target.value)} />
        </Labelled>
      )}
      <Labelled label={isBasic ? 'Password' : scheme.type === 'http' ? 'Token' : 'API key'}>
        <input
          type="password"
          autoComplete="off"
          value={secret}
          onChange={(event) => setSecret(event.target.value)}
        />
      </Labelled>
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
