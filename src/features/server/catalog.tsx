import { useId, useRef, type KeyboardEvent, type ReactElement } from 'react';
import { flushSync } from 'react-dom';
import type { ConnectionView } from '../../core/engine/connections/view';
import type { Catalog as CatalogData } from '../../core/model/catalog';
import { searchCatalog } from '../../state/compose/catalog-search';
import { leaveSchema, searchTab, showTab, useCatalogSelection } from '../../state/compose/catalog-selection';
import { revealRow } from '../../state/view';
import { DEFINITIONS } from '../../ui/commands/definitions';
import { useCommandHandlers } from '../../ui/commands/registry';
import { OfferLink } from '../../ui/commands/offers';
import { Input } from '../../ui/controls/fields';
import { Tabs } from '../../ui/controls/tabs';
import { capsOf } from '../../ui/keyboard/chords';
import { isComposing } from '../../ui/keyboard/conventions';
import { focusPane } from '../../ui/keyboard/pane-focus';
import { Hint } from '../../ui/layout/pane';
import styles from './catalog.module.css';
import { activeOptionOf, ItemList, onListKey, type ItemListProps } from './item-list';

/** Lists a server's tools, resources and prompts, or an agent's skills. */
export function Catalog({ connection }: { connection: ConnectionView }): ReactElement {
  const { place, isObserved } = connection;
  const { catalog, isLoading, tabs, tab, itemsIn, search, setSearch, matches, item, pick } =
    useCatalogSelection(connection);
  const searchBox = useRef<HTMLInputElement>(null);
  const otherTabs =
    search && matches.length === 0
      ? tabs.filter((name) => name !== 'more' && searchCatalog(itemsIn(name), search).length > 0)
      : [];

  function searchInstead(next: typeof tab): void {
    setSearch('');
    flushSync(() => searchTab(place, next, search!));
    focusPane('catalog');
  }

  const list: ItemListProps = {
    id: useId(),
    matches,
    query: search ?? '',
    selected: matches.findIndex((match) => match.item === item),
    onSelect: (index) => pick(matches[index]!.item),
    onOpen() {
      if (!item) return otherTabs[0] && searchInstead(otherTabs[0]);
      pick(item);
      flushSync(leaveSchema);
      focusPane('composer');
    },
  };

  function find(): void {
    focusPane('catalog');
    searchBox.current?.focus();
    searchBox.current?.select();
  }
  useCommandHandlers({ 'compose.find': { run: find } });

  function onSearchKey(event: KeyboardEvent): void {
    const isForText = isComposing(event.nativeEvent) || event.key === 'Home' || event.key === 'End';
    if (!isForText) onListKey(event, list);
  }

  function whyEmpty(): string {
    if (itemsIn(tab).length > 0) return `No ${tab} match.`;
    if (isObserved) return `The ${tab} show here once the client asks for them.`;
    return isLoading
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
      renderTab={(name) =>
        name === 'more' ? (
          'More'
        ) : (
          <>
            {`${name[0]!.toUpperCase()}${name.slice(1)}`}
            <span className={styles.count}> {itemsIn(name).length}</span>
          </>
        )
      }
    >
      {tab === 'skills' && catalog?.about && <About about={catalog.about} />}
      {search !== undefined && (
        <div className={styles.search}>
          <Input
            ref={searchBox}
            type="search"
            aria-label={`Find ${tab}`}
            aria-controls={list.id}
            aria-activedescendant={activeOptionOf(list)}
            placeholder="Find by name, text or argument"
            title={`Find ${tab} (${capsOf(DEFINITIONS['compose.find'].keys)})`}
            spellCheck={false}
            value={search}
            onChange={setSearch}
            onKeyDown={onSearchKey}
          />
        </div>
      )}
      {matches.length === 0 && (
        <Hint>
          {whyEmpty()}
          {otherTabs.map((name) => (
            <OfferLink key={name} onClick={() => searchInstead(name)}>{`Show matching ${name}`}</OfferLink>
          ))}
        </Hint>
      )}
      <ItemList key={tab} {...list} />
    </Tabs>
  );
}

function About({ about }: { about: NonNullable<CatalogData['about']> }): ReactElement {
  return (
    <div className={styles.about}>
      <p title={about.description}>{about.description}</p>
      <div>
        {about.facts.map((fact) => `${fact} · `)}
        <OfferLink onClick={() => revealRow(about.row)}>Show the card</OfferLink>
      </div>
    </div>
  );
}
