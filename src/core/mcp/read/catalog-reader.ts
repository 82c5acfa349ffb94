import type { Json } from '../../json/json';
import type { Call } from '../../model/exchanges/exchange';
import type { ReaderContext } from '../../model/protocol';
import { listedItems, LISTS, type ServerFeatures } from '../lists';

/** Fills a connection's catalog from what its server says of itself and lists. */
export class CatalogReader {
  readonly #context: ReaderContext;
  #features: ServerFeatures = { isModern: false, capabilities: undefined };

  constructor(context: ReaderContext) {
    this.#context = context;
  }

  read({ method, params, operation }: Call, result: Json, row: number): void {
    const { catalog } = this.#context;
    const list = LISTS.find((candidate) => candidate.method === method);
    // A page that the user requested by hand must not replace the catalog's list.
    if (operation) return;
    if (list) {
      const isContinuation = params.get('cursor').exists;
      const earlierPages = isContinuation ? catalog[list.kind] : [];
      catalog[list.kind] = earlierPages.concat(listedItems(list, result, this.#features));
      this.#context.catalogChanged({ section: list.kind, row, member: list.member, isContinuation });
    } else if (method === 'initialize' || method === 'server/discover') {
      const capabilities = result.get('capabilities');
      this.#features = { isModern: method === 'server/discover', capabilities };
      catalog.about = { description: result.get('instructions').string ?? '', facts: capabilities.keys, row };
      const lacking = LISTS.filter(({ capability }) => !capabilities.get(capability).exists).map(
        ({ kind }) => kind,
      );
      for (const kind of lacking) catalog[kind] = [];
      this.#context.catalogChanged({ section: 'about', row, lacking });
    }
  }
}
