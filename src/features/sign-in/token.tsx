import { useEffect, useState, type ReactElement } from 'react';
import type { TokenFacts } from '../../core/auth/token-facts';
import { engine } from '../../state/engine';
import { CopyButton } from '../../ui/copy-button';
import { Facts } from '../../ui/facts';
import { momentText } from '../../ui/moment';
import styles from './sign-in.module.css';

function expiryText(expiresAt: number | undefined, now: number): string {
  if (expiresAt === undefined) return 'It does not say';
  const seconds = Math.round((expiresAt - now) / 1000);
  const left =
    seconds < 120
      ? `${seconds} s`
      : seconds < 7200
        ? `${Math.round(seconds / 60)} min`
        : `${Math.round(seconds / 3600)} h`;
  return `${momentText(expiresAt)}, ${seconds > 0 ? `in ${left}` : 'expired'}`;
}

const claimsBlock = (claims: string | undefined): ReactElement | undefined =>
  claims ? <pre>{claims}</pre> : undefined;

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
          [
            'Token',
            <CopyButton
              key="copy"
              label="Copy the token"
              text={async () => (await engine.bearerToken(id)) ?? ''}
            />,
          ],
          ['Scopes', scopes.join(' ') || 'None named'],
          ['Expires', expiryText(expiresAt, now)],
          ['On a 401', canRenew ? 'It is renewed once' : 'It cannot be renewed'],
          ['Claims', claimsBlock(claims) ?? 'None to read: it is no JWT'],
          ['ID token', claimsBlock(idClaims)],
        ]}
      />
    </section>
  );
}
