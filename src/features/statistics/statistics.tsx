import { useState, type ReactElement } from 'react';
import type { Grouping } from '../../core/engine/overviews/statistics/collector';
import type { Measure } from '../../core/engine/overviews/statistics';
import { useScratch } from '../../state/drafts/drafts';
import { CommandButton } from '../../ui/commands/command-button';
import { useCommandHandlers } from '../../ui/commands/registry';
import { ChoiceBar } from '../../ui/controls/choice-bar';
import { SCROLLABLE } from '../../ui/keyboard/conventions';
import { COLUMNS } from './columns';
import styles from './statistics.module.css';
import { Table } from './table';

/** The Statistics tab: counts, timings and sizes by method, tool or connection. */
export function Statistics(): ReactElement {
  const [by, setBy] = useScratch<Grouping>('statistics by', 'method');
  const [order, setOrder] = useScratch<Measure | undefined>('statistics order', undefined);
  const [isDefining, setIsDefining] = useState(false);

  function group(next: Grouping): void {
    setBy(next);
    setIsDefining(false);
  }

  useCommandHandlers({
    'statistics.byMethod': { run: () => group('method') },
    'statistics.byTool': { run: () => group('tool') },
    'statistics.byConnection': { run: () => group('connection') },
    'statistics.definitions': { run: () => setIsDefining(!isDefining) },
  });

  return (
    <section aria-label="Statistics" className={styles.statistics}>
      <ChoiceBar
        label="Statistics by"
        choices={[
          { label: 'Method', command: 'statistics.byMethod', isChosen: by === 'method' },
          { label: 'Tool', command: 'statistics.byTool', isChosen: by === 'tool' },
          { label: 'Connection', command: 'statistics.byConnection', isChosen: by === 'connection' },
        ]}
        remark="Ignores the filter, audits and sign-ins"
      >
        <CommandButton command="statistics.definitions" variant="quiet" aria-expanded={isDefining}>
          {isDefining ? 'Back to the figures' : 'Definitions'}
        </CommandButton>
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
