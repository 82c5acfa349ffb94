/** The settings of an A2A connection. */
import type { Json } from '../../json/json';
import type { Setting } from '../../net/client/driver';
import { UsageError } from '../../net/usage-error';
import { declaredExtensions } from '../card/card';
import { usableInterfaces, type Agent, type UsableInterface } from '../card/interfaces';
import { keysAddress, verifySignature } from '../card/signature';
import { A2A_VERSIONS } from '../methods';
import { readyBinding } from './ready-binding';
import type { Session } from './session';
import { NEEDS_COMPANION, type Webhook } from './webhook';

const MAX_SIGNATURES = 5;

/** What the last check of each card's signatures found. A card that is fetched again starts afresh. */
const verdicts = new WeakMap<Json, string>();

export function a2aSettings(
  session: Session,
  agent: Agent,
  chosen: UsableInterface,
  webhook: Webhook,
  switchTo: (chosen: UsableInterface) => void,
): Setting[] {
  const { live } = session;
  const interfaces = usableInterfaces(agent);
  const declared = declaredExtensions(agent.card);
  const signatures = agent.card.get('signatures').items.slice(0, MAX_SIGNATURES);
  const keyAddresses = new Set(signatures.flatMap((entry) => keysAddress(entry)?.href ?? []));

  const signature: Setting = {
    label: 'Verify the card’s signature',
    hint:
      verdicts.get(agent.card) ??
      (keyAddresses.size > 0
        ? `Fetches keys from ${[...keyAddresses].join(' and ')}.`
        : 'The signature names no address for its key.'),
    control: 'button',
    value: '',
    async set() {
      const found = await Promise.all(signatures.map((entry) => verifySignature(live, agent.card, entry)));
      verdicts.set(agent.card, found.join(' '));
      live.note('card signature', found.join(' '));
    },
  };
  return [
    {
      label: 'Interface',
      control: { options: interfaces.map(({ label }) => label) },
      value: chosen.label,
      async set(label) {
        const picked = interfaces.find((entry) => entry.label === label) ?? refuse(label);
        const obstacle = await readyBinding(live, picked.binding);
        if (obstacle) throw new UsageError(`${obstacle.cause} ${obstacle.action}`);
        switchTo(picked);
      },
    },
    {
      label: 'Version',
      hint: 'Overrides the version that the card declares.',
      control: { options: [...A2A_VERSIONS] },
      value: chosen.version,
      set: (version) =>
        switchTo({ ...chosen, version: A2A_VERSIONS.find((known) => known === version) ?? refuse(version) }),
    },
    {
      label: 'Extensions',
      hint: `The extensions to request, one URI a line. The card declares ${declared.join(', ') || 'none'}.`,
      control: 'lines',
      value: session.extensions.join('\n'),
      set(lines) {
        session.extensions = extensionsIn(lines);
      },
    },
    {
      label: 'Receive push notifications',
      hint: webhook.url
        ? `Listening at ${webhook.url}`
        : live.router.relay
          ? 'Opens a webhook on the companion, for push configs to use as their URL.'
          : NEEDS_COMPANION,
      control: 'button',
      value: '',
      set: () => webhook.open(),
    },
    ...(signatures.length > 0 ? [signature] : []),
  ];
}

function refuse(value: string): never {
  throw new UsageError(`“${value}” is not one of this setting’s options.`);
}

/** Splits text into URIs. They travel in a header, so only visible ASCII is kept. */
export const extensionsIn = (text: string): string[] => text.match(/[\x21-\x2b\x2d-\x7e]+/g) ?? [];
