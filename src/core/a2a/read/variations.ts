import { isObject } from '../../json/values';
import type { Message } from '../../model/exchanges/exchange';
import type { Variation } from '../../model/protocol';
import { rawPartsOf } from '../content';
import { eventIn } from '../events';
import { member } from '../member';

/** A chunk that appends text to an artifact. No rule reads that text, nor what is in its metadata. */
export function variationOfA2a(message: Message): Variation | undefined {
  const event = eventIn(message);
  if (event?.name !== 'artifactUpdate') return undefined;
  const { body } = event;
  const artifact = body.get('artifact');
  const [part, ...others] = rawPartsOf(artifact);
  const goesOn = body.get('append').value === true && member(body, 'lastChunk').value !== true;
  if (!goesOn || !part?.get('text').string || others.length > 0) return undefined;
  const metadata = [body, artifact, part].map((holder) => holder.get('metadata'));
  return { free: metadata.filter(({ value }) => isObject(value)), appended: part.get('text') };
}
