import type { ReactElement } from 'react';
import type { ConnectionView } from '../../core/engine/connection-view';
import type { Catalog as CatalogData } from '../../core/model/catalog';
import { useCatalogSelection } from '../../state/catalog-selection';
import { revealRow } from '../../state/view';
import { Hint } from '../../ui/pane';
import { Tabs } from '../../ui/tabs';
import styles from './catalog.module.css';
import { ItemList } from './item-list';

export function Catalog({ connection }: { connection: ConnectionView }): ReactElement {
  const { catalog, kinds, kind, items, index, selectKind, select } = useCatalogSelection(connection);
  const isLoading = connection.isLoadingCatalog || !catalog;
  return (
    <Tabs
      label="What the server offers"
      tabs={kinds}
      value={kind}
      onChange={selectKind}
      renderTab={(tab) => `${tab[0]!.toUpperCase()}${tab.slice(1)} ${catalog?.[tab].length ?? 0}`}
    >
      {kind === 'skills' && catalog?.about && <About about={catalog.about} />}
      <ItemList key={kind} items={items} selected={index} onSelect={select} />
      {items.length === 0 && (
        <Hint>
          {isLoading ? `Asking for the ${kind}…` : `No ${kind} were listed. The timeline shows the answer.`}
        </Hint>
      )}
    </Tabs>
  );
}

function About({ about }: { about: NonNullable<CatalogData['about']> }): ReactElement {
  return (
    <div className={styles.about}>
      <p title={about.description}>{about.description}</p>
      <div>
        <span>{about.facts.join(' · ')}</span>
        <button type="button" onClick={() => revealRow(about.row)}>
          Show the card
        </button>
      </div>
    </div>
  );
}
