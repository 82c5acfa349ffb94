import { GitCompareArrows } from 'lucide-react';
import type { ReactElement } from 'react';
import type { ConnectionView } from '../../core/engine/connection-view';
import type { Catalog as CatalogData } from '../../core/model/catalog';
import { searchKey, selectItem, showShelf, useCatalogSelection } from '../../state/catalog-selection';
import { compareCatalogs } from '../../state/compare';
import { useScratch } from '../../state/drafts';
import { revealRow } from '../../state/view';
import { Button } from '../../ui/button';
import { Hint } from '../../ui/pane';
import { Tabs } from '../../ui/tabs';
import styles from './catalog.module.css';
import { ItemList } from './item-list';

/** A list that is longer than this gets a search box. */
const SHORT_LIST = 8;

export function Catalog({ connection }: { connection: ConnectionView }): ReactElement {
  const { place, isObserved } = connection;
  const { catalog, shelves, shelf, itemsOn, item } = useCatalogSelection(connection);
  const [search, setSearch] = useScratch(searchKey(place, shelf), '');
  const all = itemsOn(shelf);
  const canSearch = all.length > SHORT_LIST && shelf !== 'more';
  const needle = canSearch ? search.trim().toLowerCase() : '';
  const items = needle
    ? all.filter(({ name, description }) => `${name} ${description}`.toLowerCase().includes(needle))
    : all;

  function whyEmpty(): string {
    if (all.length > 0) return 'Nothing matches.';
    if (isObserved) return `The ${shelf} show here once the client asks for them.`;
    return connection.isLoadingCatalog || !catalog
      ? `Asking for the ${shelf}…`
      : `No ${shelf} were listed. The timeline shows the answer.`;
  }

  return (
    <Tabs
      label="What the server offers"
      className={styles.catalog}
      tabs={shelves}
      value={shelf}
      onChange={(next) => showShelf(place, next)}
      aside={
        <Button
          variant="quiet"
          className={styles.compare}
          aria-label="Compare catalogs"
          title="Compare catalogs"
          onClick={compareCatalogs}
        >
          <GitCompareArrows size={13} />
        </Button>
      }
      renderTab={(tab) =>
        tab === 'more' ? 'More' : `${tab[0]!.toUpperCase()}${tab.slice(1)} ${itemsOn(tab).length}`
      }
    >
      {shelf === 'skills' && catalog?.about && <About about={catalog.about} />}
      {canSearch && (
        <input
          type="search"
          aria-label={`Find ${shelf}`}
          placeholder={`Find ${shelf}`}
          className={styles.search}
          value={search}
          onChange={(event) => setSearch(event.target.value)}
        />
      )}
      <ItemList
        key={shelf}
        items={items}
        selected={item ? items.indexOf(item) : -1}
        onSelect={(index) => selectItem(place, shelf, items[index]!)}
      />
      {items.length === 0 && <Hint>{whyEmpty()}</Hint>}
    </Tabs>
  );
}

function About({ about }: { about: NonNullable<CatalogData['about']> }): ReactElement {
  return (
    <div className={styles.about}>
      <p title={about.description}>{about.description}</p>
      <div>
        {about.facts.map((fact) => `${fact} · `)}
        <button type="button" onClick={() => revealRow(about.row)}>
          Show the card
        </button>
      </div>
    </div>
  );
}
