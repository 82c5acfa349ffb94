import type { Json } from '../json/json';
import type { Part } from '../model/operations/content';
import { member } from './member';

/** The parts of a message or an artifact, as they were written. In 0.3's REST a message calls them `content`. */
export const rawPartsOf = (holder: Json): Json[] =>
  holder.get(holder.get('parts').exists ? 'parts' : 'content').items;

/** 0.3's REST wraps data once more. Its messages show that they are such; its artifacts do not. */
export const wrapsData = (holder: Json): boolean => !holder.get('parts').exists;

/** The same in any dialect's shape. */
export const partsOf = (holder: Json, isLegacyRest = wrapsData(holder)): Part[] =>
  rawPartsOf(holder).map((part) => readPart(part, isLegacyRest));

export function dataOf(part: Json, isLegacyRest: boolean): Json {
  const data = part.get('data');
  return isLegacyRest && !part.get('kind').exists && data.keys.join() === 'data' ? data.get('data') : data;
}

function readPart(part: Json, isLegacyRest: boolean): Part {
  const text = part.get('text').string;
  if (text !== undefined) return { type: 'text', text };
  const file = part.get('file');
  const base64 = part.get('raw').string ?? file.get('bytes').string ?? member(file, 'fileWithBytes').string;
  const url = part.get('url').string ?? file.get('uri').string ?? member(file, 'fileWithUri').string;
  const name = part.get('filename').string ?? file.get('name').string;
  if (base64 !== undefined) {
    return {
      type: 'file',
      mediaType: member(part, 'mediaType').string ?? member(file, 'mimeType').string ?? '',
      base64,
      name,
    };
  }
  if (url !== undefined) return { type: 'link', url, name };
  return {
    type: 'data',
    json: (part.get('data').value === undefined ? part : dataOf(part, isLegacyRest)).text,
  };
}
