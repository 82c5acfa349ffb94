import { ArrowDown, ArrowLeftRight, ArrowUp } from 'lucide-react';
import { useState, type ReactElement } from 'react';
import type { Subject } from '../../core/engine/compare/index';
import { useActions } from '../../state/actions';
import { useCompare } from '../../state/compare';
import { useComparison } from '../../state/engine/overview-queries';
import { Button } from '../../ui/controls/button';
import { Checkbox } from '../../ui/controls/fields';
import { JsonDiff, type DiffHandle } from '../../ui/json-editor/json-diff';
import { Hint } from '../../ui/layout/pane';
import styles from './compare.module.css';

const setIgnoresOrder = (ignoresOrder: boolean): void => useCompare.setState({ ignoresOrder });

export function Differences({ subject, a, b }: { subject: Subject; a: number; b: number }): ReactElement {
  const ignoresOrder = useCompare((state) => state.ignoresOrder);
  const comparison = useComparison(subject, a, b, ignoresOrder);
  const [diff, setDiff] = useState<DiffHandle | null>(null);
  const previous = {
    title: 'Previous difference',
    keys: 'Shift+N',
    run: () => diff?.goTo('previous'),
  };
  const next = { title: 'Next difference', keys: 'n', run: () => diff?.goTo('next') };
  const swap = {
    title: 'Swap A and B',
    run: () => useCompare.setState({ compared: { subject, a: b, b: a } }),
  };
  useActions('Compare', [
    next,
    previous,
    swap,
    {
      title: 'Ignore or heed key order',
      run: () => setIgnoresOrder(!ignoresOrder),
    },
  ]);

  if (!comparison) return <Hint>Comparing…</Hint>;
  const { texts, verdict, caveat } = comparison;
  const buttons = [
    [previous, ArrowUp, ' (Shift+N)'],
    [next, ArrowDown, ' (N)'],
    [swap, ArrowLeftRight, ''],
  ] as const;
  return (
    <>
      <div className={styles.tools}>
        <p aria-live="polite">{verdict}</p>
        <Checkbox label="Ignore key order" value={ignoresOrder} onChange={setIgnoresOrder} />
        {buttons.map(([{ title, run }, Icon, key]) => (
          <Button
            key={title}
            variant="quiet"
            data-repeatable
            aria-label={title}
            title={title + key}
            onClick={run}
          >
            <Icon size={13} />
          </Button>
        ))}
      </div>
      {caveat && <p className={styles.caveat}>{caveat}</p>}
      {subject === 'catalogs' && texts[0] === texts[1] ? (
        <Hint>No entry that was compared differs. Pick another listing above.</Hint>
      ) : (
        <div className={styles.editor}>
          <JsonDiff ref={setDiff} a={texts[0]} b={texts[1]} />
        </div>
      )}
    </>
  );
}
