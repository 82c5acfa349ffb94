import { ArrowDown, ArrowLeftRight, ArrowUp, X } from 'lucide-react';
import { useRef, type ReactElement, type ReactNode } from 'react';
import type { Subject } from '../../core/engine/compare';
import { useCompare } from '../../state/compare';
import { engine } from '../../state/engine/client';
import { useConnections, useEngine } from '../../state/engine/queries';
import { BreakList } from '../../ui/changes/break-list';
import { ChangeList } from '../../ui/changes/change-list';
import { CommandButton } from '../../ui/commands/command-button';
import { runCommand, useCommandHandlers } from '../../ui/commands/registry';
import { Checkbox } from '../../ui/controls/fields';
import { SCROLLABLE } from '../../ui/keyboard/conventions';
import { Hint } from '../../ui/layout/pane';
import styles from './compare.module.css';

/** Changes whenever a catalog does, which includes one that has finished loading its pages. */
export const useCatalogVersions = (): unknown =>
  useConnections().map(({ catalogVersion, isLoadingCatalog }) => [catalogVersion, isLoadingCatalog]);

export function Differences({ subject, a, b }: { subject: Subject; a: number; b: number }): ReactElement {
  const ignoresOrder = useCompare((state) => state.ignoresOrder);
  const versions = useCatalogVersions();
  const pair = [subject, a, b, ignoresOrder].join();
  const comparison = useEngine(['comparison', pair, subject === 'catalogs' && versions], async () => ({
    pair,
    ...(await engine.compare(subject, a, b, ignoresOrder)),
  }));
  // A query keeps its last answer until the next comes, which for large messages takes seconds.
  const isCurrent = comparison?.pair === pair;
  const list = useRef<HTMLDivElement>(null);
  const current = useRef<HTMLElement>(null);
  function step(by: 1 | -1): void {
    const changes = [...list.current!.querySelectorAll<HTMLElement>('[data-change]')];
    const index = changes.indexOf(current.current!);
    current.current = changes.at(index < 0 ? Math.min(by, 0) : (index + by) % changes.length)!;
    current.current.focus();
  }
  const isDisabled = !isCurrent || comparison.changes.count === 0;
  useCommandHandlers({
    'compare.next': { isDisabled, run: () => step(1) },
    'compare.previous': { isDisabled, run: () => step(-1) },
    'compare.swap': { run: () => useCompare.setState({ compared: { subject, a: b, b: a } }) },
    'compare.keyOrder': { run: () => useCompare.setState({ ignoresOrder: !ignoresOrder }) },
  });

  if (!comparison) return <Hint>Comparing…</Hint>;
  const { changes, verdict, caveat, breaks } = comparison;
  return (
    <>
      <div className={styles.tools}>
        <p aria-live="polite">{isCurrent ? verdict : 'Comparing…'}</p>
        <Checkbox
          label="Ignore key order"
          value={ignoresOrder}
          onChange={() => void runCommand('compare.keyOrder', 'button')}
        />
        <CommandButton command="compare.previous" icon={ArrowUp} variant="quiet" data-repeatable />
        <CommandButton command="compare.next" icon={ArrowDown} variant="quiet" data-repeatable />
        <CommandButton command="compare.swap" icon={ArrowLeftRight} variant="quiet" data-repeatable />
      </div>
      {isCurrent && caveat && <p className={styles.caveat}>{caveat}</p>}
      {isCurrent && changes.count > 0 && (
        <div ref={list} className={styles.changes} {...SCROLLABLE}>
          {breaks && <BreakList breaks={breaks} />}
          <ChangeList key={`${a} ${b}`} list={changes} />
        </div>
      )}
      {isCurrent && changes.count === 0 && (
        <Hint>No changes. {subject === 'catalogs' ? 'Pick another listing above.' : 'Try another row.'}</Hint>
      )}
    </>
  );
}

/** Names the two sides of a comparison. */
export function Sides({ a, b }: { a: ReactNode; b: ReactNode }): ReactElement {
  return (
    <header className={styles.sides}>
      <div role="group" aria-label="A">
        <strong>− A</strong>
        {a}
      </div>
      <div role="group" aria-label="B">
        <strong>+ B</strong>
        {b}
        <CommandButton command="compare.stop" icon={X} variant="quiet" />
      </div>
    </header>
  );
}
