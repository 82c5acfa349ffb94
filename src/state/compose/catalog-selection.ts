import { useEffect, useMemo } from 'react';
import type { ConnectionView } from '../../core/engine/connections/view';
import type { Catalog, CatalogItem } from '../../core/model/catalog';
import { setDraft, setScratch, useDraft, useScratch } from '../drafts/drafts';
import { useCatalog, useMethods } from '../engine/queries';

const CATALOG_TABS = ['tools', 'resources', 'prompts', 'skills', 'more'] as const;

/** A tab of the catalog. `more` holds the protocol's other methods. */
type CatalogTab = (typeof CATALOG_TABS)[number];

/** A list that is longer than this gets a search box. */
const SHORT_LIST = 8;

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
  tabs: CatalogTab[];
  shelf: CatalogTab;
  itemsIn: (shelf: CatalogTab) => CatalogItem[];
  /** Absent where the list is too short for a search box. */
  search: string | undefined;
  setSearch: (text: string) => void;
  /** The shelf's items that match the search, best first. */
  matches: CatalogItem[];
  /** Always one of the matches. */
  item: CatalogItem | undefined;
  /** The name of the item that was selected, if the server does not list it now. */
  missing: string | undefined;
  pick: (match: CatalogItem) => void;
}

/** A list may change under the selection, and a broken one may repeat a name. */
const identityOf = ({ name, description, call }: CatalogItem): string[] => [
  name,
  call?.params ?? '',
  description,
];

function itemWith([name, params, description]: string[], items: CatalogItem[]): CatalogItem | undefined {
  const candidates = items.filter((item) => item.name === name && (item.call?.params ?? '') === params);
  return candidates.find((item) => item.description === description) ?? candidates[0];
}

function matching(items: CatalogItem[], needle: string): CatalogItem[] {
  const tiers: CatalogItem[][] = [[], [], [], []];
  for (const item of items) {
    const name = item.name.toLowerCase();
    const isMentioned = `${name} ${item.description.toLowerCase()}`.includes(needle);
    tiers[[name === needle, name.startsWith(needle), name.includes(needle), isMentioned].indexOf(true)]?.push(
      item,
    );
  }
  return tiers.flat();
}

/** Drafts go by a connection's place, so that they are still there after connecting again. */
export const valuesKey = (place: string, item: CatalogItem): string =>
  `${place} values ${item.call?.method} ${item.name} ${item.call?.params}`;
export const rawKey = (place: string): string => `${place} raw`;

const searchKey = (place: string, shelf: CatalogTab): string => `${place} ${shelf} search`;

export function showTab(place: string, shelf: CatalogTab): void {
  setDraft(`${place} shelf`, shelf);
}

export function selectItem(place: string, shelf: CatalogTab, item: CatalogItem, search = NO_SEARCH): void {
  showTab(place, shelf);
  setDraft(`${place} ${shelf}`, identityOf(item));
  setScratch(searchKey(place, shelf), search);
}

/**
 * Which item of a connection's catalog is being composed. Each server and each shelf remembers its own. Only the user
 * changes it: when a server withdraws the item, nothing is selected.
 */
export function useCatalogSelection(connection: ConnectionView): CatalogSelection {
  const { id, place, identity, isObserved } = connection;
  const catalog = useCatalog(connection);
  const methods = useMethods(connection);
  const contents = useMemo(
    (): Record<CatalogTab, CatalogItem[]> => ({
      tools: catalog?.tools ?? [],
      resources: catalog ? [...catalog.resources, ...catalog.templates] : [],
      prompts: catalog?.prompts ?? [],
      skills: catalog?.skills ?? [],
      more: isObserved ? [] : [RAW_ITEM, ...methods],
    }),
    [catalog, methods, isObserved],
  );
  const main = identity?.protocol === 'a2a' ? 'skills' : 'tools';
  const [pickedTab] = useDraft<CatalogTab>(`${place} shelf`, main);
  // A shelf that empties stays open, or a tool would take its item's place in the composer.
  const staysOpen = main === 'tools' && (pickedTab === 'resources' || pickedTab === 'prompts');
  const tabs = CATALOG_TABS.filter(
    (shelf) => shelf === main || contents[shelf].length > 0 || (staysOpen && shelf === pickedTab),
  );
  const shelf = tabs.includes(pickedTab) ? pickedTab : main;
  const all = contents[shelf];

  // Until the user picks one, it is the item that was first when the list arrived.
  const firstKey = `${id} first of ${shelf}`;
  const [first] = useScratch<string[] | undefined>(firstKey, undefined);
  useEffect(() => {
    if (!first && all[0]) setScratch(firstKey, identityOf(all[0]));
  }, [firstKey, first, all]);
  const [picked] = useDraft<string[] | undefined>(`${place} ${shelf}`, first);
  const pickedItem = picked ? itemWith(picked, all) : all[0];

  const [{ text, isPicked }, setSearch] = useScratch<Search>(searchKey(place, shelf), NO_SEARCH);
  const search = text || (all.length > SHORT_LIST && shelf !== 'more') ? text : undefined;
  const needle = text.trim().toLowerCase();
  const matches = useMemo(() => (needle ? matching(all, needle) : all), [all, needle]);
  const followsSearch = needle !== '' && !isPicked;
  return {
    catalog,
    tabs,
    shelf,
    itemsIn: (candidate) => contents[candidate],
    search,
    setSearch: (typed) => setSearch({ text: typed, isPicked: false }),
    matches,
    item: followsSearch ? matches[0] : matches.find((match) => match === pickedItem),
    missing: followsSearch || pickedItem ? undefined : picked?.[0],
    pick(match) {
      const isPickedAlready = match === pickedItem && picked !== first && !followsSearch;
      if (!isPickedAlready) selectItem(place, shelf, match, { text, isPicked: true });
    },
  };
}
