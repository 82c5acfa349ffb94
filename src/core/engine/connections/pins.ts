import type { Pins, ProtocolId } from '../../capture/records';
import { isHeaderName } from '../../net/header-rules';
import { requireObjectText } from '../../net/require-json';
import { UsageError } from '../../net/usage-error';
import { PINNABLE } from './pinnable';

const PROTOCOL_IDS = Object.keys(PINNABLE) as ProtocolId[];

const fitting = ({ protocol, version, transport }: Pins): ProtocolId[] =>
  PROTOCOL_IDS.filter(
    (id) =>
      (protocol ?? id) === id &&
      (!version || PINNABLE[id].versions.includes(version)) &&
      (!transport || PINNABLE[id].transports.includes(transport)),
  );

/** The protocol, if the pins leave only one. */
export function protocolOf(pins: Pins): ProtocolId | undefined {
  const [first, second] = fitting(pins);
  return second ? undefined : first;
}

export function checkPins(pins: Pins): void {
  if (fitting(pins).length === 0) {
    const choices = PROTOCOL_IDS.map(
      (id) => `${id} (${PINNABLE[id].versions.join(', ')}; ${PINNABLE[id].transports.join(', ')})`,
    );
    throw new UsageError(
      `No protocol fits the pinned version and transport. The choices are ${choices.join(' and ')}.`,
    );
  }
  if (pins.route && pins.route !== 'direct' && pins.route !== 'relay')
    throw new UsageError('The route is auto, direct or relay.');
  if (pins.subprotocol && !isHeaderName(pins.subprotocol))
    throw new UsageError(`“${pins.subprotocol}” is not a valid subprotocol.`);
  if (pins.capabilities !== undefined) requireObjectText(pins.capabilities, 'The capabilities');
  const bad = pins.trustedOrigins?.find((origin) => !/^(http|ws)s?:/.test(origin) || !URL.canParse(origin));
  if (bad !== undefined) throw new UsageError(`“${bad}” is not an origin, such as https://example.com.`);
}
