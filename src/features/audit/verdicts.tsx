import type { ReactElement } from 'react';
import type { ServerReport } from '../../core/audit/report';
import { Facts } from '../../ui/facts';
import styles from './audit.module.css';
import { Basis } from './basis';

export function Verdicts({ server: { routing, questions } }: { server: ServerReport }): ReactElement {
  return (
    <section aria-label="Verdict" className={styles.verdict}>
      <h3>{routing.answer}</h3>
      <p>
        {routing.reason} <Basis of={routing} />
      </p>
      <Facts
        facts={questions.map((item) => [
          item.question,
          <>
            {item.basis !== 'not observable' && <b>{item.answer}.</b>} {item.reason} <Basis of={item} />
          </>,
        ])}
      />
    </section>
  );
}
