import type { ConnectionView } from '../core/engine/connection-view';
import { CATALOG_KINDS, type Catalog, type CatalogItem, type CatalogKind } from '../core/model/catalog';
import { useDraft } from './drafts';
import { useCatalog } from './queries';

export interface CatalogSelection {
  catalog: Catalog | undefined;
  /** The kinds worth a tab. */
  kinds: CatalogKind[];
  kind: CatalogKind;
  items: CatalogItem[];
  index: number;
  item: CatalogItem | undefined;
  selectKind: (kind: CatalogKind) => void;
  select: (index: number) => void;
}

/** Which item of a connection's catalog is being composed. Each connection and each kind remembers its own. */
export function useCatalogSelection(connection: ConnectionView): CatalogSelection {
  const catalog = useCatalog(connection);
  const mainKind = connection.identity?.protocol === 'a2a' ? 'skills' : 'tools';
  const kinds = CATALOG_KINDS.filter((kind) => kind === mainKind || catalog?.[kind].length);
  const [pickedKind, selectKind] = useDraft(`${connection.id}/kind`);
  const kind = kinds.find((candidate) => candidate === pickedKind) ?? mainKind;
  const [pickedIndex, setIndex] = useDraft(`${connection.id}/${kind}/index`, '0');
  const items = catalog?.[kind] ?? [];
  const index = Math.min(Number(pickedIndex), items.length - 1);
  return {
    catalog,
    kinds,
    kind,
    items,
    index,
    item: items[index],
    selectKind,
    select: (next) => setIndex(String(next)),
  };
}
