/** Which changes to an agent's card break its clients. */
import { type BreakingChange, lost } from '../../diff/breaks';
import type { Json } from '../../json/json';
import type { Section } from '../../model/catalog';
import type { Scheme } from '../../net/credentials/scheme';
import { member } from '../member';
import { declaredExtensions, interfacesOf, requiredExtensions } from './card';
import { requirementsOf, schemesOf } from './security-schemes';

const covers = (mode: string, other: string): boolean =>
  mode === other || mode === '*/*' || (mode.endsWith('/*') && other.startsWith(mode.slice(0, -1)));

function lostModes(old: string[], now: string[], verb: string): BreakingChange[] {
  const kept = old.filter((mode) => now.some((other) => covers(other, mode)));
  return lost(old, kept, (mode) => `no longer ${verb} ${mode}`);
}

/** Cards of 0.3 state the extended card at their top. */
const FEATURES: Record<string, (card: Json) => Json[]> = {
  streaming: (card) => [card.get('capabilities').get('streaming')],
  'push notifications': (card) => [member(card.get('capabilities'), 'pushNotifications')],
  'an extended card': (card) => [
    member(card.get('capabilities'), 'extendedAgentCard'),
    member(card, 'supportsAuthenticatedExtendedCard'),
  ],
};

const featuresOf = (card: Json): string[] =>
  Object.keys(FEATURES).filter((name) => FEATURES[name]!(card).some(({ value }) => value === true));

/** The address is left out, since staging and production differ in it. */
const bindingsOf = (card: Json): string[] =>
  interfacesOf(card).map(({ binding, version }) => `${version} over ${binding.toUpperCase()}`);

/** For each way to sign in, the schemes and scopes that it needs together. A card with no requirement needs nothing. */
function waysToSignIn(holder: Json): string[][] {
  const ways = requirementsOf(holder).map((way) =>
    way.keys.flatMap((scheme) => [
      scheme,
      ...[...way.get(scheme).strings, ...way.get(scheme).get('list').strings].map(
        (scope) => `scope ${scope}`,
      ),
    ]),
  );
  return ways.length > 0 ? ways : [[]];
}

function inSecurity(old: Json, now: Json): BreakingChange[] {
  const ways = waysToSignIn(now);
  const isServed = (had: string[]): boolean => ways.some((needs) => needs.every((one) => had.includes(one)));
  if (waysToSignIn(old).every(isServed)) return [];
  return [{ text: `now requires ${ways.map((needs) => needs.join(' and ')).join(', or ')}` }];
}

/** How a client presents its credential. */
function credentialOf(scheme: Scheme): string {
  if (scheme.type === 'api-key') return `a key in the ${scheme.place} ${scheme.key.toLowerCase()}`;
  return scheme.type === 'http' ? scheme.scheme.toLowerCase() : scheme.type;
}

function inSchemes(old: Json, now: Json): BreakingChange[] {
  const current = new Map(schemesOf(now).map((scheme) => [scheme.name, credentialOf(scheme)]));
  return schemesOf(old).flatMap((scheme) => {
    const [before, after = before] = [credentialOf(scheme), current.get(scheme.name)];
    return before === after ? [] : { text: `changed the scheme ${scheme.name} from ${before} to ${after}` };
  });
}

function inCard(old: Json, now: Json): BreakingChange[] {
  const modes = (key: string): [string[], string[]] => [member(old, key).strings, member(now, key).strings];
  return [
    ...lost(bindingsOf(old), bindingsOf(now), (binding) => `no longer speaks ${binding}`),
    ...lost(featuresOf(old), featuresOf(now), (feature) => `no longer offers ${feature}`),
    ...lost(declaredExtensions(old), declaredExtensions(now), (uri) => `no longer has the extension ${uri}`),
    ...lost(requiredExtensions(now), requiredExtensions(old), (uri) => `now requires the extension ${uri}`),
    ...lostModes(...modes('defaultInputModes'), 'takes'),
    ...lostModes(...modes('defaultOutputModes'), 'gives'),
    ...inSecurity(old, now),
    ...inSchemes(old, now),
  ];
}

/** A skill with no modes of its own has its card's. */
function inSkill(old: Json, now: Json, cards: [Json, Json]): BreakingChange[] {
  function changed(own: string, inherited: string, verb: string): BreakingChange[] {
    const lists = [old, now].map((skill) => member(skill, own).strings);
    if (lists.every(({ length }) => length === 0)) return [];
    const [before, after] = lists.map((list, side) =>
      list.length > 0 ? list : member(cards[side]!, inherited).strings,
    );
    return lostModes(before!, after!, verb);
  }
  return [
    ...changed('inputModes', 'defaultInputModes', 'takes'),
    ...changed('outputModes', 'defaultOutputModes', 'gives'),
    ...inSecurity(old, now),
  ];
}

export const cardBreaks = (section: Section, old: Json, now: Json, cards: [Json, Json]): BreakingChange[] =>
  section === 'about' ? inCard(old, now) : inSkill(old, now, cards);
