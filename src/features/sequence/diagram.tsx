import {
  useEffect,
  useEffectEvent,
  useState,
  type CSSProperties,
  type KeyboardEvent,
  type ReactElement,
  type RefObject,
} from 'react';
import type { SequenceWindow } from '../../core/engine/overviews/sequence';
import { engine } from '../../state/engine/client';
import { revealRow, useView } from '../../state/view';
import { ConnectionMark } from '../../ui/format/badges';
import { stepsFor } from '../../ui/keyboard/conventions';
import type { ListWindow } from '../../ui/layout/use-list-window';
import { Arrow, arrowId } from './arrow';
import styles from './sequence.module.css';

/** A client that restarts its server makes a new connection each time. */
const MAX_MARKS = 2;

interface DiagramProps {
  scroller: RefObject<HTMLDivElement | null>;
  list: ListWindow;
  /** The filter whose rows are drawn. */
  source: string;
  window: SequenceWindow | undefined;
  /** The operation whose arrows are to stand out. */
  operation: string | undefined;
}

export function Diagram({ scroller, list, source, window, operation }: DiagramProps): ReactElement {
  const { total = 0, offset = 0, arrows = [], lifelines = [] } = window ?? {};
  const selectedRow = useView((view) => view.selectedRow) ?? -1;
  const revealed = useView((view) => view.revealed);
  const selected = arrows.find(({ row, lastRow }) => row <= selectedRow && selectedRow <= lastRow);

  const reveal = useEffectEvent((index: number) => list.reveal(index));
  // Scrolling to an arrow waits until the engine has read the whole filter once. Arrows that come later scroll
  // nothing.
  const [readSource, setReadSource] = useState<string>();
  if (window?.filter === source && !window.isReading && readSource !== source) setReadSource(source);
  const isRead = readSource === source;
  useEffect(() => {
    let isCurrent = true;
    if (isRead && selectedRow >= 0)
      void engine
        .arrowOf(source, selectedRow)
        .then((index) => isCurrent && index !== undefined && reveal(index));
    return () => void (isCurrent = false);
  }, [source, selectedRow, revealed, isRead]);

  function onKeyDown(event: KeyboardEvent): void {
    const steps = stepsFor(event.key, list.count - 1);
    if (steps === undefined || total === 0) return;
    event.preventDefault();
    const from = selectedRow >= 0 ? selectedRow : arrows.at(-1)!.row;
    void engine.arrowStep(source, from, steps).then((row) => row !== undefined && revealRow(row));
  }

  return (
    <div className={styles.diagram} style={{ '--gaps': Math.max(lifelines.length - 1, 1) } as CSSProperties}>
      <div aria-hidden className={styles.participants}>
        {lifelines.map(({ name, ordinals }, index) => (
          <div key={index}>
            <span title={name}>
              {ordinals.slice(-MAX_MARKS).map((ordinal) => (
                <ConnectionMark key={ordinal} ordinal={ordinal} />
              ))}
              {name}
            </span>
          </div>
        ))}
      </div>
      <div
        ref={scroller}
        role="listbox"
        aria-label="Arrows"
        aria-activedescendant={selected && arrowId(selected.row)}
        tabIndex={0}
        className="list-scroller"
        onScroll={list.onScroll}
        onKeyDown={onKeyDown}
      >
        <div role="presentation" style={list.styleFrom(offset)}>
          {arrows.map((arrow, index) => (
            <Arrow
              key={arrow.row}
              arrow={arrow}
              client={lifelines[arrow.client]!.name}
              server={lifelines[arrow.server]!.name}
              position={offset + index}
              total={total}
              isSelected={arrow === selected}
              isRelated={operation !== undefined && arrow.operation === operation}
            />
          ))}
        </div>
      </div>
    </div>
  );
}
