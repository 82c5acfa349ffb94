import type { Json } from '../json/json';
import type { Catalog } from '../model/catalog';
import { joined } from '../model/phrases';

export interface AgentInterface {
  url: string;
  binding: string;
  /** Major and minor only. */
  version: string;
  tenant: string | undefined;
}

export const isCard = (json: Json): boolean =>
  json.get('supportedInterfaces').exists || (json.get('url').exists && json.get('skills').exists);

/** Best first. A card from before 1.0 names its one preferred interface at its top level. */
export function interfacesOf(card: Json): AgentInterface[] {
  const listed = card.get('supportedInterfaces').items;
  return (listed.length > 0 ? listed : [card]).map((entry) => ({
    url: entry.get('url').string ?? '',
    binding: entry.get('protocolBinding').string ?? entry.get('preferredTransport').string ?? 'JSONRPC',
    version: (entry.get('protocolVersion').string ?? (entry === card ? '0.3' : '1.0'))
      .split('.', 2)
      .join('.'),
    tenant: entry.get('tenant').string || undefined,
  }));
}

export function fillCatalog(catalog: Catalog, card: Json, row: number): void {
  const capabilities = card.get('capabilities');
  const version = card.get('version').string;
  catalog.about = {
    description: card.get('description').string ?? '',
    facts: [
      ...(version ? [`version ${version}`] : []),
      ...capabilities.keys.filter((key) => capabilities.get(key).value === true),
    ],
    row,
  };
  catalog.skills = card.get('skills').items.map((skill) => ({
    name: skill.get('name').string ?? skill.get('id').string ?? '(no name)',
    description:
      skill.get('description').string ?? joined(...skill.get('tags').items.map((tag) => tag.string)),
    examples: skill.get('examples').items.flatMap((example) => example.string ?? []),
    definition: skill.value,
  }));
}
