import { useEffect, useState, type ReactElement } from 'react';
import type { Claims, TokenFacts } from '../../core/auth/token-facts';
import { engine } from '../../state/engine/client';
import { CopyButton } from '../../ui/controls/copy-button';
import { Facts } from '../../ui/format/facts';
import { dateTimeText } from '../../ui/format/units';
import styles from './sign-in.module.css';

function expiryText(expiresAt: number | undefined, now: number): string {
  if (expiresAt === undefined) return 'Not stated';
  const seconds = Math.round((expiresAt - now) / 1000);
  const left =
    seconds < 120
      ? `${seconds} s`
      : seconds < 7200
        ? `${Math.round(seconds / 60)} min`
        : `${Math.round(seconds / 3600)} h`;
  return `${dateTimeText(expiresAt)}, ${seconds > 0 ? `in ${left}` : 'expired'}`;
}

function ClaimList({ title, claims }: { title: string; claims: Claims }): ReactElement {
  return (
    <>
      <h3>{title}</h3>
      <Facts facts={Object.entries(claims).map(([name, value]) => [name, <code key={name}>{value}</code>])} />
    </>
  );
}

export function Token({ id, token }: { id: string; token: TokenFacts }): ReactElement {
  const { scopes, expiresAt, canRenew, claims, idClaims } = token;
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  return (
    <section aria-label="Token" className={styles.token}>
      <Facts
        facts={[
          ['Scopes', scopes.join(' ') || 'None named'],
          ['Expires', expiryText(expiresAt, now)],
          ['On a 401', canRenew ? 'It is renewed once' : 'It cannot be renewed'],
        ]}
      />
      <CopyButton label="Copy the token" text={async () => (await engine.bearerToken(id)) ?? ''} />
      {claims ? (
        <ClaimList title="Claims, not verified" claims={claims} />
      ) : (
        <h3>This token is not a JWT, so it has no claims to show.</h3>
      )}
      {idClaims && <ClaimList title="The ID token’s claims" claims={idClaims} />}
    </section>
  );
}
