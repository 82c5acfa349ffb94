import { Fragment, type ReactElement, type ReactNode } from 'react';
import styles from './facts.module.css';

export type Fact = [name: string, value: ReactNode];

/** Names and values in two columns. A fact without a value is left out. */
export function Facts({ facts }: { facts: Fact[] }): ReactElement {
  return (
    <dl className={styles.facts}>
      {facts.map(
        ([name, value], index) =>
          value !== undefined && (
            <Fragment key={index}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </Fragment>
          ),
      )}
    </dl>
  );
}
