import { useState, type ReactElement } from 'react';
import type { Grouping } from '../../core/engine/overviews/statistics/collector';
import type { Measure } from '../../core/engine/overviews/statistics/index';
import { useActions } from '../../state/actions';
import { useScratch } from '../../state/drafts/drafts';
import { Button } from '../../ui/controls/button';
import { ChoiceBar } from '../../ui/controls/choice-bar';
import { SCROLLABLE } from '../../ui/keyboard/conventions';
import { COLUMNS } from './columns';
import styles from './statistics.module.css';
import { GROUPINGS, Table } from './table';

export function Statistics(): ReactElement {
  const [by, setBy] = useScratch<Grouping>('statistics by', 'method');
  const [order, setOrder] = useScratch<Measure | undefined>('statistics order', undefined);
  const [isDefining, setIsDefining] = useState(false);

  function group(next: Grouping): void {
    setBy(next);
    setIsDefining(false);
  }

  useActions('Statistics', [
    ...(Object.keys(GROUPINGS) as Grouping[]).map((next) => ({
      title: `Statistics by ${next}`,
      run: () => group(next),
    })),
    {
      title: 'Show or hide what the statistics mean',
      run: () => setIsDefining(!isDefining),
    },
  ]);

  return (
    <section aria-label="Statistics" className={styles.statistics}>
      <ChoiceBar
        label="Statistics by"
        choices={GROUPINGS}
        value={by}
        onChange={group}
        remark="Ignores the filter, audits and sign-ins"
      >
        <Button variant="quiet" aria-expanded={isDefining} onClick={() => setIsDefining(!isDefining)}>
          {isDefining ? 'Back to the figures' : 'Definitions'}
        </Button>
      </ChoiceBar>
      {isDefining ? (
        <dl className={styles.definitions} {...SCROLLABLE}>
          {COLUMNS.map(({ title, definition }) => (
            <div key={title}>
              <dt>{title}</dt>
              <dd>{definition}</dd>
            </div>
          ))}
        </dl>
      ) : (
        <Table key={by} by={by} order={order} onOrder={setOrder} />
      )}
    </section>
  );
}
