import type { ReactElement } from 'react';
import type { Obstacle } from '../../core/audit/report';
import { ExternalLink } from '../../ui/external-link';
import { Remark } from '../../ui/labelled';
import styles from './audit.module.css';
import { Basis } from './basis';

export function Migration({ obstacles }: { obstacles: Obstacle[] }): ReactElement {
  return (
    <section aria-label="Migration" className={styles.migration}>
      <h3>Migration to 2026-07-28</h3>
      {obstacles.length === 0 && <p>Nothing that was seen stands in the way.</p>}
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
