import type { Json } from '../json/json';
import type { Part } from '../model/content';

/** The parts of a message or an artifact. */
export const partsOf = (holder: Json): Part[] => holder.get('parts').items.map(readPart);

function readPart(part: Json): Part {
  const text = part.get('text').string;
  const base64 = part.get('raw').string;
  const url = part.get('url').string;
  const name = part.get('filename').string;
  if (text !== undefined) return { type: 'text', text };
  if (base64 !== undefined)
    return { type: 'file', mediaType: part.get('mediaType').string ?? '', base64, name };
  if (url !== undefined) return { type: 'link', url, name };
  return { type: 'data', json: (part.get('data').value === undefined ? part : part.get('data')).text };
}
