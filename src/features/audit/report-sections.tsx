import type { ReactElement } from 'react';
import { COMPARED } from '../../core/audit/report/comparison';
import type { Obstacle, ServerReport, Statement } from '../../core/audit/report';
import { showRow } from '../../state/view';
import { LinkButton } from '../../ui/controls/button';
import { ExternalLink } from '../../ui/controls/external-link';
import { Remark } from '../../ui/controls/fields';
import { Facts } from '../../ui/format/facts';
import styles from './audit.module.css';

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

export function TransportTable({ transports }: Pick<ServerReport, 'transports'>): ReactElement {
  return (
    <table aria-label="Transports" className={styles.table}>
      <thead>
        <tr>
          {['Transport', 'This endpoint', ...COMPARED].map((name) => (
            <th key={name} scope="col">
              {name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {transports.map(({ aspect, endpoint, general }) => (
          <tr key={aspect}>
            <th scope="row">{aspect}</th>
            <td>
              {endpoint.basis === 'not observable' ? endpoint.reason : endpoint.answer}{' '}
              <Basis of={endpoint} />
            </td>
            {general.map((text, index) => (
              <td key={index}>{text}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function Migration({ obstacles }: { obstacles: Obstacle[] }): ReactElement {
  return (
    <section aria-label="Migration" className={styles.migration}>
      <h3>Migration to 2026-07-28</h3>
      {obstacles.length === 0 && <p>Nothing in this capture blocks the migration.</p>}
      <ul>
        {obstacles.map((item) => (
          <li key={item.id}>
            <span className={styles.standing}>{item.standing}</span>
            <div>
              <p>
                <b>{item.obstacle}</b> <Basis of={item} />
              </p>
              <p>
                {item.remedy} <ExternalLink url={item.spec}>Specification</ExternalLink>
              </p>
              {item.earliestRemoval && <Remark>Earliest removal: {item.earliestRemoval}.</Remark>}
            </div>
          </li>
        ))}
      </ul>
    </section>
  );
}

const MAX_LINKS = 8;

/** Says whether a statement was measured or inferred, with a link to each row that shows it. */
function Basis({ of: { basis, rows } }: { of: Pick<Statement, 'basis' | 'rows'> }): ReactElement {
  return (
    <span className={styles.basis} data-basis={basis}>
      <span>{basis}</span>
      {rows.slice(0, MAX_LINKS).map((row, index) => (
        <LinkButton key={index} aria-label={`Show row ${row + 1}`} onClick={() => showRow(row)}>
          #{row + 1}
        </LinkButton>
      ))}
      {rows.length > MAX_LINKS && '…'}
    </span>
  );
}
