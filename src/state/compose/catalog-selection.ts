import { useEffect, useMemo, useState } from 'react';
import type { ConnectionView } from '../../core/engine/connections/view';
import type { Catalog, CatalogItem } from '../../core/model/catalog';
import { setDraft, setScratch, useDraft, useScratch } from '../drafts/drafts';
import { engine } from '../engine/client';
import { useEngine } from '../engine/queries';
import { LIVE } from '../engine/query-client';
import { readCatalog } from '../engine/read-catalog';
import { searchCatalog, type Match } from './catalog-search';

const CATALOG_TABS = ['tools', 'resources', 'prompts', 'skills', 'more'] as const;

/** A tab of the catalog. `more` holds the protocol's other methods. */
type CatalogTab = (typeof CATALOG_TABS)[number];

/** An agent's skills get a search box only if there are more than this. */
const FEW_SKILLS = 8;

export const RAW_ITEM: CatalogItem = {
  name: 'Raw request',
  description: 'Any bytes and headers, malformed ones too',
};

interface Search {
  text: string;
  /** Until one of the matches is picked, the best is selected. */
  isPicked: boolean;
}

const NO_SEARCH: Search = { text: '', isPicked: false };

interface CatalogSelection {
  catalog: Catalog | undefined;
  /** More may be on its way, from the server or from the engine. */
  isLoading: boolean;
  tabs: CatalogTab[];
  tab: CatalogTab;
  itemsIn: (tab: CatalogTab) => CatalogItem[];
  /** Absent where the list has no search box. */
  search: string | undefined;
  setSearch: (text: string) => void;
  /** The tab's items that match the search, best first. */
  matches: Match[];
  /** Always one of the matches. */
  item: CatalogItem | undefined;
  /** The name of the selected item, if the server no longer lists it. */
  missing: string | undefined;
  pick: (match: CatalogItem) => void;
}

/** Identifies an item by more than its index or name: the list may change, and a broken server may repeat a name. */
const identityOf = ({ name, description, call }: CatalogItem): string[] => [
  name,
  call?.params ?? '',
  description,
];

function itemWith([name, params, description]: string[], items: CatalogItem[]): CatalogItem | undefined {
  const candidates = items.filter((item) => item.name === name && (item.call?.params ?? '') === params);
  return candidates.find((item) => item.description === description) ?? candidates[0];
}

/**
 * Drafts are stored under a connection's `place`, which names its server, so they are still there after connecting
 * again.
 */
export const valuesKey = (place: string, item: CatalogItem): string =>
  `${place} values ${item.call?.method} ${item.name} ${item.call?.params}`;
export const rawKey = (place: string): string => `${place} raw`;

/** `shelf` is the name under which browsers have already stored this draft. */
const tabKey = (place: string): string => `${place} shelf`;
const searchKey = (place: string, tab: CatalogTab): string => `${place} ${tab} search`;

/** The composer's Schema tab stays open from item to item, until the user goes on to fill one in. */
export const SHOWS_SCHEMA = 'composer shows schema';
export const leaveSchema = (): void => setScratch(SHOWS_SCHEMA, false);

export function showTab(place: string, tab: CatalogTab): void {
  setDraft(tabKey(place), tab);
}

export function searchTab(place: string, tab: CatalogTab, text: string): void {
  showTab(place, tab);
  setScratch(searchKey(place, tab), { text, isPicked: false });
}

export function selectItem(place: string, tab: CatalogTab, item: CatalogItem, search = NO_SEARCH): void {
  showTab(place, tab);
  setDraft(`${place} ${tab}`, identityOf(item));
  setScratch(searchKey(place, tab), search);
}

/**
 * The first catalog shows page by page. A later one, as after a restart, replaces it only once it is whole, so that the
 * form under the user's hands does not come and go.
 */
function useCatalog({
  id,
  catalogVersion,
  isLoadingCatalog,
}: ConnectionView): Pick<CatalogSelection, 'catalog' | 'isLoading'> {
  const [loaded, setLoaded] = useState<string>();
  const { catalog, version } =
    useEngine(['catalog', id, catalogVersion], async () => ({
      catalog: await readCatalog(id, loaded === id),
      version: catalogVersion,
    })) ?? {};
  if (catalog && !isLoadingCatalog && loaded !== id) setLoaded(id);
  return { catalog, isLoading: isLoadingCatalog || version !== catalogVersion };
}

/**
 * Which item of a connection's catalog is being composed. Each server and each tab remembers its own. Only the user
 * changes it: when a server withdraws the item, nothing is selected.
 */
export function useCatalogSelection(connection: ConnectionView): CatalogSelection {
  const { id, place, identity, isObserved } = connection;
  const { catalog, isLoading } = useCatalog(connection);
  const methods = useEngine([LIVE, 'methods', id], () => engine.methods(id));
  const contents = useMemo(
    (): Record<CatalogTab, CatalogItem[]> => ({
      tools: catalog?.tools ?? [],
      resources: catalog ? [...catalog.resources, ...catalog.templates] : [],
      prompts: catalog?.prompts ?? [],
      skills: catalog?.skills ?? [],
      more: isObserved ? [] : [RAW_ITEM, ...(methods ?? [])],
    }),
    [catalog, methods, isObserved],
  );
  const main = identity?.protocol === 'a2a' ? 'skills' : 'tools';
  const [pickedTab] = useDraft<CatalogTab>(tabKey(place), main);
  // A tab that becomes empty stays open. Otherwise a tool would take its item's place in the composer.
  const staysOpen = main === 'tools' && (pickedTab === 'resources' || pickedTab === 'prompts');
  const tabs = CATALOG_TABS.filter(
    (name) => name === main || contents[name].length > 0 || (staysOpen && name === pickedTab),
  );
  const tab = tabs.includes(pickedTab) ? pickedTab : main;
  const all = contents[tab];

  // Until the user picks an item, the selection is the one that was first when the list arrived.
  const firstKey = `${id} first of ${tab}`;
  const [first] = useScratch<string[] | undefined>(firstKey, undefined);
  useEffect(() => {
    if (!first && all[0]) setScratch(firstKey, identityOf(all[0]));
  }, [firstKey, first, all]);
  const [picked] = useDraft<string[] | undefined>(`${place} ${tab}`, first);
  const pickedItem = picked ? itemWith(picked, all) : all[0];

  const [{ text, isPicked }, setSearch] = useScratch<Search>(searchKey(place, tab), NO_SEARCH);
  const isSearchable = tab !== 'more' && all.length > (tab === 'skills' ? FEW_SKILLS : 0);
  const search = text || isSearchable ? text : undefined;
  const matches = searchCatalog(all, text);
  const followsSearch = text.trim() !== '' && !isPicked;
  return {
    catalog,
    isLoading,
    tabs,
    tab,
    itemsIn: (candidate) => contents[candidate],
    search,
    setSearch: (typed) => setSearch({ text: typed, isPicked: false }),
    matches,
    item: (followsSearch ? matches[0] : matches.find(({ item }) => item === pickedItem))?.item,
    missing: followsSearch || pickedItem ? undefined : picked?.[0],
    pick(match) {
      const isPickedAlready = match === pickedItem && picked !== first && !followsSearch;
      if (!isPickedAlready) selectItem(place, tab, match, { text, isPicked: true });
    },
  };
}
