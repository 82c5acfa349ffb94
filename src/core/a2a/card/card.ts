/** Reads an agent card, in the shapes of 1.0 and 0.3. */
import type { Json } from '../../json/json';
import type { Catalog } from '../../model/catalog';
import { member } from '../member';

export interface AgentInterface {
  url: string;
  binding: string;
  /** Major and minor only. */
  version: string;
  tenant: string | undefined;
}

export const isCard = (json: Json): boolean =>
  member(json, 'supportedInterfaces').exists ||
  ['url', 'skills', 'capabilities'].filter((key) => json.get(key).exists).length >= 2;

/** In the card's order of preference. A card from before 1.0 names its preferred interface at its top level. */
export function interfacesOf(card: Json): AgentInterface[] {
  const listed = member(card, 'supportedInterfaces').items;
  const entries = listed.length > 0 ? listed : [card].concat(member(card, 'additionalInterfaces').items);
  const interfaces = entries.map((entry) => interfaceIn(card, entry));
  return [...new Map(interfaces.map((entry) => [JSON.stringify(entry), entry])).values()];
}

/** `entry` is an item of one of the card's lists of interfaces, or the card itself. */
export function interfaceIn(card: Json, entry: Json): AgentInterface {
  const isListed = member(card, 'supportedInterfaces').at(0).exists;
  const cardVersion = member(card, 'protocolVersion').string || (isListed ? '1.0' : '0.3');
  return {
    url: entry.get('url').string ?? '',
    binding:
      member(entry, 'protocolBinding').string ||
      member(entry, 'preferredTransport').string ||
      entry.get('transport').string ||
      'JSONRPC',
    version: (member(entry, 'protocolVersion').string || cardVersion)
      .replace(/^v/i, '')
      .split('.', 2)
      .join('.'),
    tenant: entry.get('tenant').string || undefined,
  };
}

export function fillCatalog(catalog: Catalog, card: Json, row: number): void {
  const capabilities = card.get('capabilities');
  const version = card.get('version').string;
  const flags = capabilities.keys.filter((key) => capabilities.get(key).value === true);
  catalog.about = {
    description: card.get('description').string ?? '',
    facts: (version ? [`version ${version}`] : []).concat(
      flags,
      card.get('signatures').items.length > 0 ? ['signed'] : [],
    ),
    row,
  };
  catalog.skills = card.get('skills').items.map((skill) => ({
    name: skill.get('name').string ?? skill.get('id').string ?? '(no name)',
    description: skill.get('description').string ?? skill.get('tags').strings.join(' · '),
    examples: skill.get('examples').strings,
    definition: skill.plain,
  }));
}

const extensionsOf = (card: Json): Json[] => card.get('capabilities').get('extensions').items;

const urisOf = (extensions: Json[]): string[] => extensions.flatMap((entry) => entry.get('uri').string ?? []);

export const declaredExtensions = (card: Json): string[] => urisOf(extensionsOf(card));

export const requiredExtensions = (card: Json): string[] =>
  urisOf(extensionsOf(card).filter((entry) => entry.get('required').value === true)).filter(Boolean);
