import { useVirtualizer } from '@tanstack/react-virtual';
import { useEffect, useId, useRef, type KeyboardEvent, type ReactElement } from 'react';
import type { CatalogItem } from '../../core/model/catalog';
import { oneLine } from '../../core/model/phrases';
import { placesFor } from '../../ui/list-keys';
import styles from './catalog.module.css';

const ITEM_HEIGHT = 42;
const PAGE_ITEMS = 6;

interface ItemListProps {
  items: CatalogItem[];
  selected: number;
  onSelect: (index: number) => void;
}

export function ItemList({ items, selected, onSelect }: ItemListProps): ReactElement {
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const list = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ITEM_HEIGHT,
    initialOffset: Math.max(selected - 2, 0) * ITEM_HEIGHT,
    // Catalogs of an ordinary size are in the page whole, where the browser's Find can reach them.
    overscan: 100,
  });

  // The palette selects too.
  useEffect(() => {
    if (selected >= 0) list.scrollToIndex(selected);
  }, [list, selected]);

  function onKeyDown(event: KeyboardEvent): void {
    const places = placesFor(event.key, PAGE_ITEMS);
    if (places === undefined || items.length === 0) return;
    event.preventDefault();
    const next = Math.min(Math.max(selected + places, 0), items.length - 1);
    onSelect(next);
  }

  return (
    <div
      ref={scroller}
      role="listbox"
      aria-label="Catalog"
      aria-activedescendant={selected >= 0 ? `${id}-${selected}` : undefined}
      tabIndex={0}
      className={styles.list}
      onKeyDown={onKeyDown}
    >
      <div role="presentation" className={styles.items} style={{ height: list.getTotalSize() }}>
        {list.getVirtualItems().map(({ index, start }) => (
          // oxlint-disable-next-line jsx-a11y/click-events-have-key-events, jsx-a11y/interactive-supports-focus -- the listbox holds the focus and takes the keys
          <div
            key={index}
            id={`${id}-${index}`}
            role="option"
            aria-selected={index === selected}
            aria-posinset={index + 1}
            aria-setsize={items.length}
            className={styles.item}
            style={{ top: start, height: ITEM_HEIGHT }}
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
