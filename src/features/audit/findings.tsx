import { useMutation } from '@tanstack/react-query';
import { useState, type ReactElement } from 'react';
import { bySeverity, type FindingTally } from '../../core/model/checks/findings';
import { counted } from '../../core/model/phrases';
import { setMuted, useMuted, useUnmuted } from '../../state/drafts/muting';
import { engine } from '../../state/engine/client';
import { useConnections, useFindings, useTotals } from '../../state/engine/queries';
import { showRow } from '../../state/view';
import { OfferLink } from '../../ui/commands/offers';
import { LinkButton } from '../../ui/controls/button';
import { ConnectionMark } from '../../ui/format/badges';
import { FindingText } from '../../ui/format/finding-text';
import { SCROLLABLE } from '../../ui/keyboard/conventions';
import { Hint } from '../../ui/layout/pane';
import styles from './findings.module.css';

/** The Findings tab: each broken rule with its count, then the rules that are not observable or are muted. */
export function Findings(): ReactElement {
  const all = useFindings();
  const findings = useUnmuted(all.tallies).sort(bySeverity);
  const unobserved = useUnmuted(all.unobserved);
  const isChecking = useTotals()?.isChecking;
  const muted = useMuted();
  return (
    <section aria-label="Findings" className={styles.findings} {...SCROLLABLE}>
      {findings.length === 0 && !isChecking && (
        <Hint>
          {all.tallies.length > 0
            ? 'All findings are muted.'
            : 'Nothing has broken a rule so far. Every frame is checked, in both directions.'}
        </Hint>
      )}
      <ul aria-label="Found">
        {findings.map((finding) => (
          <Tally
            key={[finding.connection, finding.rule, finding.side, finding.level].join()}
            tally={finding}
          />
        ))}
      </ul>
      {isChecking && <Hint>A large message is still being checked…</Hint>}
      <ul aria-label="Not observable" className={styles.quiet}>
        {unobserved.map(({ rule, connection, reason }) => (
          <li key={connection + rule}>
            Not observable: <code>{rule}</code>. {reason}
          </li>
        ))}
      </ul>
      <ul aria-label="Muted" className={styles.quiet}>
        {muted.map((rule) => (
          <li key={rule}>
            Muted: <code>{rule}</code>{' '}
            <OfferLink aria-label={`Unmute ${rule}`} onClick={() => setMuted(rule, false)}>
              Unmute
            </OfferLink>
          </li>
        ))}
      </ul>
    </section>
  );
}

function Tally({ tally }: { tally: FindingTally }): ReactElement {
  const connection = useConnections().find(({ id }) => id === tally.connection);
  const [shown, setShown] = useState(-1);

  async function showNext(): Promise<void> {
    const rows = [...new Set((await engine.repeatsOf(tally)).map(({ row }) => row))];
    const next = (shown + 1) % rows.length;
    setShown(next);
    showRow(rows[next]!);
  }

  return (
    <FindingText finding={tally}>
      {connection && <ConnectionMark ordinal={connection.ordinal} name={connection.name} />}
      {tally.count > 1 && <span>{counted(tally.count, 'time')}</span>}
      <LinkButton onClick={() => void showNext()}>
        {shown >= 0 && tally.count > 1 ? 'Show the next' : 'Show the row'}
      </LinkButton>
      {tally.rule === 'review-description-changed' && <MarkRead key={tally.count} tally={tally} />}
      <OfferLink aria-label={`Mute ${tally.rule}`} onClick={() => setMuted(tally.rule, true)}>
        Mute
      </OfferLink>
    </FindingText>
  );
}

function MarkRead({ tally: { connection, count } }: { tally: FindingTally }): ReactElement {
  const { mutate, isSuccess, error } = useMutation({ mutationFn: () => engine.markChangesRead(connection) });
  return (
    <>
      <OfferLink
        title="Until you do, each visit to this server notes these changes again"
        aria-disabled={isSuccess}
        onClick={() => mutate()}
      >
        {isSuccess ? 'Marked as read' : `Mark ${count > 1 ? `all ${count} ` : ''}as read`}
      </OfferLink>
      {error && <span role="alert">Not saved: {error.message}</span>}
    </>
  );
}
