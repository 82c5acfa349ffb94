import { useEffect, useId, useRef, useState, type KeyboardEvent, type ReactElement } from 'react';
import type { CatalogItem } from '../../core/model/catalog';
import { oneLine } from '../../core/model/phrases';
import { stepsFor } from '../../ui/keyboard/conventions';
import styles from './catalog.module.css';

const ITEM_HEIGHT = 42;
const PAGE_ITEMS = 6;
/** This many items are rendered on either side of the top one, so that the browser's Find reaches an ordinary catalog. */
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

/** It does without TanStack Virtual, which would add 13 kB to what must load before the first call. */
export function ItemList({ items, selected, onSelect }: ItemListProps): ReactElement {
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const [topItem, setTopItem] = useState(0);
  const first = Math.max(topItem - MARGIN_ITEMS, 0);

  // The palette and the search box change the selection too.
  useEffect(() => {
    const [list, top] = [scroller.current!, selected * ITEM_HEIGHT];
    if (selected >= 0)
      list.scrollTop = Math.min(Math.max(list.scrollTop, top + ITEM_HEIGHT - list.clientHeight), top);
  }, [selected]);

  return (
    <div
      ref={scroller}
      role="listbox"
      aria-label="Catalog"
      data-pane="catalog"
      aria-activedescendant={selected >= 0 ? `${id}-${selected}` : undefined}
      tabIndex={0}
      className={styles.list}
      onScroll={({ currentTarget }) => setTopItem(Math.floor(currentTarget.scrollTop / ITEM_HEIGHT))}
      onKeyDown={(event) => moveSelection(event, { items, selected, onSelect })}
    >
      <div role="presentation" className={styles.items} style={{ height: items.length * ITEM_HEIGHT }}>
        {[...items.entries()].slice(first, topItem + MARGIN_ITEMS).map(([index, { name, description }]) => (
          // oxlint-disable-next-line jsx-a11y/click-events-have-key-events, jsx-a11y/interactive-supports-focus -- the listbox holds the focus and takes the keys
          <div
            key={index}
            id={`${id}-${index}`}
            role="option"
            aria-selected={index === selected}
            aria-posinset={index + 1}
            aria-setsize={items.length}
            className={styles.item}
            style={{ top: index * ITEM_HEIGHT, height: ITEM_HEIGHT }}
            onClick={() => onSelect(index)}
          >
            <div className={styles.name}>{oneLine(name)}</div>
            <div className={styles.description}>{oneLine(description)}</div>
          </div>
        ))}
      </div>
    </div>
  );
}
