import type { Json } from '../../../json/json';
import { isCard } from '../../card/card';
import { member } from '../../member';
import type { Version } from '../../methods';
import { cardFaults } from '../shapes/index';

/** Other kinds of manifest have a `url` and `capabilities` too, so a card must have one of these. */
const CARD_MEMBERS = ['supportedInterfaces', 'skills', 'defaultInputModes', 'defaultOutputModes'];

/** The version to check a card against. Undefined if it is no card, or of a version that has no rules here. */
export function cardVersion(card: Json, address: string): Version | undefined {
  if (!isCard(card) || !CARD_MEMBERS.some((name) => member(card, name).exists)) return undefined;
  const listsInterfaces = member(card, 'supportedInterfaces').exists;
  const stated = member(card, 'protocolVersion').string;
  if (listsInterfaces && !card.get('url').exists) return '1.0';
  // A card for clients of both versions may write its security schemes for either.
  if (listsInterfaces) return cardFaults(card, '0.3').length < cardFaults(card, '1.0').length ? '0.3' : '1.0';
  if (stated !== undefined)
    return /^1\.0\b/.test(stated) ? '1.0' : /^0\.3\b/.test(stated) ? '0.3' : undefined;
  // Cards had this name before 0.3, and at first stated no version.
  if (/\/agent\.json(\?|$)/.test(address)) return undefined;
  return card.get('url').exists ? '0.3' : '1.0';
}
