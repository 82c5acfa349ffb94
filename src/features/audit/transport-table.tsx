import type { ReactElement } from 'react';
import { COMPARED } from '../../core/audit/comparison';
import type { ServerReport } from '../../core/audit/report';
import styles from './audit.module.css';
import { Basis } from './basis';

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
