import type { Comparison } from '../core/engine/compare/messages';
import type { ListingView, Subject } from '../core/engine/comparing';
import type { RowView } from '../core/engine/row-view';
import { engine } from './engine';
import { useConnections, useEngine } from './queries';

const useCatalogVersions = (): number =>
  useConnections().reduce((sum, { catalogVersion }) => sum + catalogVersion, 0);

export const useListings = (): ListingView[] | undefined =>
  useEngine(['listings', useCatalogVersions()], () => engine.listings());

export const useRowOutline = (row: number): RowView | undefined =>
  useEngine(['outline', row], () => engine.rowOutline(row));

export function useComparison(
  subject: Subject,
  a: number,
  b: number,
  ignoresOrder: boolean,
): Comparison | undefined {
  // A listing may still be getting its pages.
  const versions = [useCatalogVersions(), useConnections().some(({ isLoadingCatalog }) => isLoadingCatalog)];
  return useEngine(['comparison', subject, a, b, ignoresOrder, subject === 'catalogs' && versions], () =>
    engine.compare(subject, a, b, ignoresOrder),
  );
}
