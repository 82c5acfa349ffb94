import { GitCompareArrows } from 'lucide-react';
import type { KeyboardEvent, ReactElement } from 'react';
import type { ConnectionView } from '../../core/engine/connections/view';
import type { Catalog as CatalogData } from '../../core/model/catalog';
import { showTab, useCatalogSelection } from '../../state/compose/catalog-selection';
import { revealRow } from '../../state/view';
import { CommandButton } from '../../ui/commands/command-button';
import { Tabs } from '../../ui/controls/tabs';
import { focusPane } from '../../ui/keyboard/pane-focus';
import { Hint } from '../../ui/layout/pane';
import styles from './catalog.module.css';
import { ItemList, moveSelection } from './item-list';

export function Catalog({ connection }: { connection: ConnectionView }): ReactElement {
  const { place, isObserved } = connection;
  const { catalog, tabs, shelf, itemsIn, search, setSearch, matches, item, pick } =
    useCatalogSelection(connection);
  const list = {
    items: matches,
    selected: item ? matches.indexOf(item) : -1,
    onSelect: (index: number) => pick(matches[index]!),
  };

  /** Ctrl+Enter too only picks, since the user has yet to look at what it would send. */
  function onSearchKey(event: KeyboardEvent): void {
    if (event.nativeEvent.isComposing || event.key === 'Home' || event.key === 'End') return;
    if (event.key !== 'Enter') return moveSelection(event, list);
    event.preventDefault();
    if (!item) return;
    pick(item);
    focusPane('composer');
  }

  function whyEmpty(): string {
    if (itemsIn(shelf).length > 0) return 'Nothing matches.';
    if (isObserved) return `The ${shelf} show here once the client asks for them.`;
    return connection.isLoadingCatalog || !catalog
      ? `Asking for the ${shelf}…`
      : `No ${shelf} were listed. See the server’s response in the timeline.`;
  }

  return (
    <Tabs
      label="What the server offers"
      className={styles.catalog}
      tabs={tabs}
      value={shelf}
      onChange={(next) => showTab(place, next)}
      aside={
        <CommandButton
          command="compare.catalogs"
          icon={GitCompareArrows}
          variant="quiet"
          className={styles.compare}
        />
      }
      renderTab={(tab) =>
        tab === 'more' ? 'More' : `${tab[0]!.toUpperCase()}${tab.slice(1)} ${itemsIn(tab).length}`
      }
    >
      {shelf === 'skills' && catalog?.about && <About about={catalog.about} />}
      {search !== undefined && (
        <input
          type="search"
          aria-label={`Find ${shelf}`}
          placeholder={`Find ${shelf}`}
          className={styles.search}
          value={search}
          onChange={(event) => setSearch(event.target.value)}
          onKeyDown={onSearchKey}
        />
      )}
      <ItemList key={shelf} {...list} />
      {matches.length === 0 && <Hint>{whyEmpty()}</Hint>}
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
          Show the agent card
        </button>
      </div>
    </div>
  );
}
