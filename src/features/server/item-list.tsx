import { useVirtualizer } from '@tanstack/react-virtual';
import { useEffect, useId, useRef, type KeyboardEvent, type ReactElement } from 'react';
import type { CatalogItem } from '../../core/model/catalog';
import { oneLine } from '../../core/model/phrases';
import { stepsFor } from '../../ui/keyboard/conventions';
import styles from './catalog.module.css';

const ITEM_HEIGHT = 42;
const PAGE_ITEMS = 6;
/**
 * This many items are rendered beyond the visible ones, so that the browser's Find reaches all of an ordinary
 * catalog.
 */
const MARGIN_ITEMS = 100;

interface ItemListProps {
  items: CatalogItem[];
  selected: number;
  onSelect: (index: number) => void;
}

export function moveSelection(event: KeyboardEvent, { items, selected, onSelect }: ItemListProps): void {
  const steps = stepsFor(event.key, PAGE_ITEMS);
  if (steps === undefined || items.length === 0) return;
  event.preventDefault();
  onSelect(Math.min(Math.max(selected + steps, 0), items.length - 1));
}

export function ItemList({ items, selected, onSelect }: ItemListProps): ReactElement {
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const list = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ITEM_HEIGHT,
    overscan: MARGIN_ITEMS,
  });

  // The palette and the search box change the selection too.
  useEffect(() => {
    if (selected >= 0) list.scrollToIndex(selected);
  }, [list, selected]);

  return (
    <div
      ref={scroller}
      role="listbox"
      aria-label="Catalog"
      data-pane="catalog"
      aria-activedescendant={selected >= 0 ? `${id}-${selected}` : undefined}
      tabIndex={0}
      className={styles.list}
      onKeyDown={(event) => moveSelection(event, { items, selected, onSelect })}
    >
      <div role="presentation" className={styles.items} style={{ height: list.getTotalSize() }}>
        {list.getVirtualItems().map(({ index, start, size }) => (
          // oxlint-disable-next-line jsx-a11y/click-events-have-key-events, jsx-a11y/interactive-supports-focus -- the listbox holds the focus and takes the keys
          <div
            key={index}
            id={`${id}-${index}`}
            role="option"
            aria-selected={index === selected}
            aria-posinset={index + 1}
            aria-setsize={items.length}
            className={styles.item}
            style={{ top: start, height: size }}
            onClick={() => onSelect(index)}
          >
            <div className={styles.name}>{oneLine(items[index]!.name)}</div>
            <div className={styles.description}>{oneLine(items[index]!.description)}</div>
          </div>
        ))}
      </div>
    </div>
  );
}
