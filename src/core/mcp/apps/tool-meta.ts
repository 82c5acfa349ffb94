/** What a tool's `_meta` says about apps. */
import { asObject, asString } from '../../json/values';
import type { CatalogItem } from '../../model/catalog';

export const APP_MIME_TYPE = 'text/html;profile=mcp-app';

const metaOf = (tool: CatalogItem | undefined): Record<string, unknown> =>
  asObject(asObject(tool?.definition)['_meta']);

export const uiMetaOf = (tool: CatalogItem | undefined): Record<string, unknown> => asObject(metaOf(tool).ui);

export const appUriOf = (tool: CatalogItem | undefined): string | undefined =>
  asString(uiMetaOf(tool).resourceUri ?? metaOf(tool)['ui/resourceUri']);
