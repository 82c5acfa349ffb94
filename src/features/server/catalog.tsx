import { GitCompareArrows } from 'lucide-react';
import type { KeyboardEvent, ReactElement } from 'react';
import type { ConnectionView } from '../../core/engine/connections/view';
import type { Catalog as CatalogData } from '../../core/model/catalog';
import { showTab, useCatalogSelection } from '../../state/compose/catalog-selection';
import { revealRow } from '../../state/view';
import { CommandButton } from '../../ui/commands/command-button';
import { LinkButton } from '../../ui/controls/button';
import { Input } from '../../ui/controls/fields';
import { Tabs } from '../../ui/controls/tabs';
import { focusPane } from '../../ui/keyboard/pane-focus';
import { Hint } from '../../ui/layout/pane';
import styles from './catalog.module.css';
import { ItemList, moveSelection } from './item-list';

/** Lists a server's tools, resources and prompts, or an agent's skills. */
export function Catalog({ connection }: { connection: ConnectionView }): ReactElement {
  const { place, isObserved } = connection;
  const { catalog, tabs, tab, itemsIn, search, setSearch, matches, item, pick } =
    useCatalogSelection(connection);
  const list = {
    items: matches,
    selected: item ? matches.indexOf(item) : -1,
    onSelect: (index: number) => pick(matches[index]!),
  };

  /** Enter picks the match. So does Ctrl+Enter, since the user has not yet seen what it would send. */
  function onSearchKey(event: KeyboardEvent): void {
    if (event.nativeEvent.isComposing || event.key === 'Home' || event.key === 'End') return;
    if (event.key !== 'Enter') return moveSelection(event, list);
    event.preventDefault();
    if (!item) return;
    pick(item);
    focusPane('composer');
  }

  function whyEmpty(): string {
    if (itemsIn(tab).length > 0) return 'Nothing matches.';
    if (isObserved) return `The ${tab} show here once the client asks for them.`;
    return connection.isLoadingCatalog || !catalog
      ? `Asking for the ${tab}…`
      : `No ${tab} were listed. See the server’s response in the timeline.`;
  }

  return (
    <Tabs
      label="What the server offers"
      className={styles.catalog}
      tabs={tabs}
      value={tab}
      onChange={(next) => showTab(place, next)}
      aside={
        <CommandButton
          command="compare.catalogs"
          icon={GitCompareArrows}
          variant="quiet"
          className={styles.compare}
        />
      }
      renderTab={(name) =>
        name === 'more' ? 'More' : `${name[0]!.toUpperCase()}${name.slice(1)} ${itemsIn(name).length}`
      }
    >
      {tab === 'skills' && catalog?.about && <About about={catalog.about} />}
      {search !== undefined && (
        <Input
          type="search"
          aria-label={`Find ${tab}`}
          placeholder={`Find ${tab}`}
          className={styles.search}
          value={search}
          onChange={setSearch}
          onKeyDown={onSearchKey}
        />
      )}
      <ItemList key={tab} {...list} />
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
        <LinkButton onClick={() => revealRow(about.row)}>Show the card</LinkButton>
      </div>
    </div>
  );
}
