import type { Json } from '../json/json';
import type { Part } from '../model/content';

/** The parts of a message or an artifact, as they were written. In 0.3's REST a message calls them `content`. */
export const rawPartsOf = (holder: Json): Json[] =>
  holder.get(holder.get('parts').exists ? 'parts' : 'content').items;

/** The same in any dialect's shape. */
export const partsOf = (holder: Json): Part[] => rawPartsOf(holder).map(readPart);

/** 0.3's REST wraps the data once more. */
export function dataOf(part: Json): Json {
  const data = part.get('data');
  const isWrapped =
    !part.get('kind').exists &&
    !part.get('mediaType').exists &&
    data.keys.join() === 'data' &&
    data.get('data').keys.length > 0;
  return isWrapped ? data.get('data') : data;
}

function readPart(part: Json): Part {
  const file = part.get('file');
  const text = part.get('text').string;
  const base64 = part.get('raw').string ?? file.get('bytes').string ?? file.get('fileWithBytes').string;
  const url = part.get('url').string ?? file.get('uri').string ?? file.get('fileWithUri').string;
  const name = part.get('filename').string ?? file.get('name').string;
  if (text !== undefined) return { type: 'text', text };
  if (base64 !== undefined) {
    return {
      type: 'file',
      mediaType: part.get('mediaType').string ?? file.get('mimeType').string ?? '',
      base64,
      name,
    };
  }
  if (url !== undefined) return { type: 'link', url, name };
  return { type: 'data', json: (part.get('data').value === undefined ? part : dataOf(part)).text };
}
