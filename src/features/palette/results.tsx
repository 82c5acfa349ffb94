import { useEffect, useEffectEvent, useLayoutEffect, useMemo, useState, type ReactElement } from 'react';
import type { ConnectionView } from '../../core/engine/connections/view';
import { oneLine } from '../../core/model/phrases';
import { actionsIn, perform, useOffers, type OfferedAction } from '../../state/actions';
import { selectItem, useCatalogSelection } from '../../state/compose/catalog-selection';
import { useActiveConnection } from '../../state/engine/queries';
import { placesFor } from '../../ui/keyboard/conventions';
import { findPane, focusPane } from '../../ui/keyboard/pane-focus';
import { Hint } from '../../ui/layout/pane';
import { whenShown } from '../../ui/screen-controls';
import { Caps } from './caps';
import styles from './lists.module.css';
import { inGroupOrder, ranked } from './rank';
import { withTabActions } from './tab-actions';

const MAX_SHOWN = 80;
const PAGE = 8;

interface ResultsProps {
  /** It keeps the focus, and its keys move in the list. */
  box: HTMLInputElement;
  query: string;
  isCatalogOnly: boolean;
  close: () => void;
}

interface Entry extends OfferedAction {
  id: string;
  description?: string;
}

export function Results(props: ResultsProps): ReactElement {
  const connection = useActiveConnection();
  return connection ? <WithCatalog {...props} connection={connection} /> : <List {...props} items={[]} />;
}

function WithCatalog({ connection, ...props }: ResultsProps & { connection: ConnectionView }): ReactElement {
  const { place } = connection;
  const { tabs, itemsIn } = useCatalogSelection(connection);
  const items = tabs.flatMap((shelf) =>
    itemsIn(shelf).map((item): Entry => ({
      id: `${shelf} ${item.name} ${item.call?.params}`,
      group: shelf === 'more' ? 'Method' : `${shelf[0]!.toUpperCase()}${shelf.slice(1, -1)}`,
      title: item.name.slice(0, 200),
      description: item.description,
      async run() {
        selectItem(place, shelf, item);
        // The last item's form is there until React has rendered.
        await new Promise((resolve) => setTimeout(resolve));
        if (connection.isObserved) return focusPane('catalog');
        await whenShown(() => findPane('composer'));
        focusPane('composer');
      },
    })),
  );
  return <List {...props} items={items} />;
}

function List({ box, query, isCatalogOnly, close, items }: ResultsProps & { items: Entry[] }): ReactElement {
  const offers = useOffers();
  const actions = useMemo(
    () =>
      inGroupOrder(withTabActions(actionsIn(offers)))
        .filter(({ isDisabled, keys }) => !isDisabled && keys !== 'Mod+K')
        .map((action): Entry => ({ ...action, id: `${action.group} ${action.title}` })),
    [offers],
  );
  const found = ranked(isCatalogOnly ? items : [...actions, ...items], query);
  const shown = found.slice(0, MAX_SHOWN);
  // By name, so that nothing else slips under Enter when the list changes.
  const [picked, setPicked] = useState<{ id: string; query: string }>();
  const active = picked?.query === query ? shown.findIndex(({ id }) => id === picked.id) : 0;
  const activeId = shown[active] && `command-${active}`;

  function run(entry: Entry): void {
    // What a component offers now, and not what it did when the list was drawn.
    const latest = actionsIn(useOffers.getState()).find(
      ({ group, title }) => `${group} ${title}` === entry.id,
    );
    close();
    void perform(latest ?? entry);
  }

  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    if (event.isComposing || event.key === 'Home' || event.key === 'End') return;
    const places = placesFor(event.key, PAGE);
    if (places === undefined && event.key !== 'Enter') return;
    event.preventDefault();
    const entry = shown[places ? Math.min(Math.max(active + places, 0), shown.length - 1) : active];
    if (entry && places) setPicked({ id: entry.id, query });
    else if (entry) run(entry);
  });
  // Before the list is painted, or a quick Enter would be lost.
  useLayoutEffect(() => {
    const listener = (event: KeyboardEvent): void => onKeyDown(event);
    box.addEventListener('keydown', listener);
    return () => box.removeEventListener('keydown', listener);
  }, [box]);
  useEffect(() => {
    box.setAttribute('aria-activedescendant', activeId ?? '');
    document.getElementById(activeId ?? '')?.scrollIntoView({ block: 'nearest' });
  }, [box, activeId, query]);

  return (
    <>
      <div id="commands" role="listbox" aria-label="Commands" tabIndex={-1} className={styles.results}>
        {shown.map((entry, index) => (
          // oxlint-disable-next-line jsx-a11y/click-events-have-key-events, jsx-a11y/interactive-supports-focus -- the box holds the focus and takes the keys
          <div
            key={index}
            id={`command-${index}`}
            role="option"
            aria-selected={index === active}
            className={styles.result}
            onClick={() => run(entry)}
          >
            {entry.description === undefined ? <span>{entry.title}</span> : <code>{entry.title}</code>}
            <small>{oneLine(entry.description ?? '')}</small>
            {entry.keys && <Caps keys={entry.keys} />}
            <em>{entry.group}</em>
          </div>
        ))}
      </div>
      <div aria-live="polite" className={styles.end}>
        {found.length === 0 && <Hint>Nothing that can be done now matches. Try fewer words.</Hint>}
        {found.length > MAX_SHOWN && (
          <p>And {(found.length - MAX_SHOWN).toLocaleString('en-US')} more. Type to narrow them down.</p>
        )}
      </div>
    </>
  );
}
