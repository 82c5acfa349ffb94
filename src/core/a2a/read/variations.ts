/** The events that an agent's floods consist of, and what is read of those that are not parsed. */
import type { Json } from '../../json/json';
import { detached, isObject } from '../../json/values';
import type { Message } from '../../model/exchanges/exchange';
import type { Part } from '../../model/operations/content';
import type { Source, Transcript } from '../../model/operations/transcript';
import type { Repeat, Variation } from '../../model/protocol';
import { partAsWritten, rawPartsOf, saidIn, wrapsData } from '../content';
import { eventIn } from '../events';
import { member } from '../member';
import { nameOf, wrapsArtifactData } from './artifacts';

/** No rule reads the text or the data of a part, a message's id, or what is in metadata. */
export function variationOfA2a(message: Message): Variation | undefined {
  const event = eventIn(message);
  // A chunk with a state would pass for a status, of which a result takes only a run's last.
  if (event?.name === 'artifactUpdate' && !event.state)
    return ofChunk(event.body, wrapsArtifactData(message.exchange));
  // Statuses of other states would move the task, if two came in turn.
  return event?.name === 'statusUpdate' && event.state === 'working' ? ofStatus(event.body) : undefined;
}

function ofChunk(update: Json, isWrapped: boolean): Variation | undefined {
  const artifact = update.get('artifact');
  const goesOn = update.get('append').value === true && member(update, 'lastChunk').value !== true;
  const at = goesOn && contentOf(artifact, isWrapped);
  if (!at) return undefined;
  return { free: metadataOf(update, artifact), content: { at, series: `artifact ${nameOf(artifact)}` } };
}

function ofStatus(update: Json): Variation | undefined {
  if (update.get('history').exists || update.get('artifacts').exists) return undefined;
  const status = update.get('status');
  const message = status.get('message');
  const bare = { free: metadataOf(update, message), times: [status.get('timestamp')] };
  if (!message.exists) return bare;
  const at = saidIn(message).from === 'server' && contentOf(message, wrapsData(message));
  if (!at) return undefined;
  const id = message.get('messageId');
  return { ...bare, content: { at: id.string ? [...at, id] : at, series: 'messages' } };
}

const metadataOf = (update: Json, holder: Json): Json[] =>
  [update, holder, ...rawPartsOf(holder)]
    .map((each) => each.get('metadata'))
    .filter(({ value }) => isObject(value));

/** The text or the data of each part, if they all have one. */
function contentOf(holder: Json, isWrapped: boolean): Json[] | undefined {
  const parts = rawPartsOf(holder);
  const content = parts.flatMap((part) => {
    const [text, data] = [part.get('text'), part.get('data')];
    if (text.string) return text;
    return !isWrapped && isObject(data.value) && partAsWritten(part, false).type === 'data' ? data : [];
  });
  return parts.length > 0 && content.length === parts.length ? content : undefined;
}

const stringIn = (json: string): string =>
  json.includes('\\') ? (JSON.parse(json) as string) : json.slice(1, -1);

/** A slice would keep the whole of its chunk in memory. */
const partIn = (json: string): Part =>
  json[0] === '"' ? { type: 'text', text: detached(stringIn(json)) } : { type: 'data', json: detached(json) };

const chunkIn = ({ row, values }: Repeat): [row: number, Part[]] => [row, values.map(partIn)];

/** The parts that the repeats of a chunk bring, by row. Mere text comes joined, but for the first, which may begin a part. */
export function repeatedChunks(repeats: Repeat[]): [row: number, Part[]][] {
  const { row, values } = repeats.at(-1)!;
  if (repeats.length === 1 || values.length > 1 || values[0]![0] !== '"') return repeats.map(chunkIn);
  let text = '';
  for (const repeat of repeats.slice(1)) text += repeat.values[0]!.slice(1, -1);
  return [repeats[0]!, { row, values: [`"${text}"`] }].map(chunkIn);
}

/** Adds what the repeats of a status message say. */
export function addRepeatedMessages(
  transcript: Transcript,
  message: Json,
  repeats: Repeat[],
  { operation, at }: Source,
): void {
  const {
    id: fixedId,
    from,
    parts: { length },
  } = saidIn(message);
  const ids = repeats.map(({ values }) => (values.length > length ? stringIn(values[length]!) : fixedId));
  repeats.forEach(({ row, values }, index) => {
    const id = ids[index];
    if (index + 1 < ids.length && transcript.skipMessage(id, ids[index + 1])) return;
    const said = { id: id && detached(id), from, parts: values.slice(0, length).map(partIn) };
    transcript.addMessage(said, true, { operation, at, row });
  });
}
