import { proxy } from 'comlink';
import { catalogFrom, type Catalog } from '../../core/model/catalog';
import { engine } from './client';

/** With `isWhole` it waits for the last page. Without, it is the part that has loaded so far. */
export async function readCatalog(connection: string, isWhole: boolean): Promise<Catalog> {
  const slices: Catalog[] = [];
  const take = proxy((slice: Catalog) => slices.push(slice));
  take(await engine[isWhole ? 'wholeCatalogInSlices' : 'catalogInSlices'](connection, take));
  return catalogFrom(slices);
}
