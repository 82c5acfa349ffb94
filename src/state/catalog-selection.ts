import { useMemo } from 'react';
import type { ConnectionView } from '../core/engine/connection-view';
import type { Catalog, CatalogItem } from '../core/model/catalog';
import { setDraft, useDraft } from './drafts';
import { useCatalog, useMethods } from './queries';

const SHELVES = ['tools', 'resources', 'prompts', 'skills', 'more'] as const;

/** A tab of the catalog. `more` holds the protocol's other methods. */
type Shelf = (typeof SHELVES)[number];

export const RAW_ITEM: CatalogItem = {
  name: 'Raw request',
  description: 'Any bytes and headers, malformed ones too',
};

interface CatalogSelection {
  catalog: Catalog | undefined;
  shelves: Shelf[];
  shelf: Shelf;
  itemsOn: (shelf: Shelf) => CatalogItem[];
  item: CatalogItem | undefined;
}

/** A list may change under the selection, and a broken one may repeat a name. */
const identityOf = ({ name, description, call }: CatalogItem): string[] => [
  name,
  call?.params ?? '',
  description,
];

/** Drafts go by a connection's place, so that they are still there after connecting again. */
export const valuesKey = (place: string, item: CatalogItem): string =>
  `${place} values ${item.call?.method} ${item.name} ${item.call?.params}`;
export const rawKey = (place: string): string => `${place} raw`;

export const searchKey = (place: string, shelf: Shelf): string => `${place} ${shelf} search`;

export function showShelf(place: string, shelf: Shelf): void {
  setDraft(`${place} shelf`, shelf);
}

export function selectItem(place: string, shelf: Shelf, item: CatalogItem): void {
  showShelf(place, shelf);
  setDraft(`${place} ${shelf}`, identityOf(item));
}

/** Which item of a connection's catalog is being composed. Each server and each shelf remembers its own. */
export function useCatalogSelection(connection: ConnectionView): CatalogSelection {
  const { place, identity, isObserved } = connection;
  const catalog = useCatalog(connection);
  const methods = useMethods(connection);
  const contents = useMemo(
    (): Record<Shelf, CatalogItem[]> => ({
      tools: catalog?.tools ?? [],
      resources: catalog ? [...catalog.resources, ...catalog.templates] : [],
      prompts: catalog?.prompts ?? [],
      skills: catalog?.skills ?? [],
      more: isObserved ? [] : [RAW_ITEM, ...methods],
    }),
    [catalog, methods, isObserved],
  );
  const main = identity?.protocol === 'a2a' ? 'skills' : 'tools';
  const shelves = SHELVES.filter((candidate) => candidate === main || contents[candidate].length > 0);
  const [pickedShelf] = useDraft<Shelf>(`${place} shelf`, main);
  const shelf = shelves.includes(pickedShelf) ? pickedShelf : main;
  const [picked] = useDraft<string[]>(`${place} ${shelf}`, []);
  const namesakes = contents[shelf].filter(({ name }) => name === picked[0]);
  const item =
    namesakes.find((candidate) => identityOf(candidate).join() === picked.join()) ??
    namesakes[0] ??
    contents[shelf][0];
  return { catalog, shelves, shelf, item, itemsOn: (candidate) => contents[candidate] };
}
