/** Reads the parts of messages and artifacts, and a task's history, in any encoding. */
import type { Json } from '../json/json';
import type { Part } from '../model/operations/content';
import { withPlainFile } from '../model/operations/files';
import type { Said } from '../model/operations/said';
import { member } from './member';

/** The parts of a message or an artifact, as they were written. In 0.3's proto a message calls them `content`. */
export const rawPartsOf = (holder: Json): Json[] =>
  holder.get(holder.get('parts').exists ? 'parts' : 'content').items;

/** 0.3's proto wraps a part's data in a second `data`. A message shows by its `content` that it does; an artifact cannot. */
export const wrapsData = (holder: Json): boolean => !holder.get('parts').exists;

export const partsOf = (holder: Json, isWrapped = wrapsData(holder)): Part[] =>
  rawPartsOf(holder).map((part) => withPlainFile(partAsWritten(part, isWrapped)));

export function dataOf(part: Json, isWrapped: boolean): Json {
  const data = part.get('data');
  return isWrapped && !part.get('kind').exists && data.keys.join() === 'data' ? data.get('data') : data;
}

/** The file of a part: as 0.3 or Google's ADK has it, or as in 1.0 the part itself. */
const fileIn = (part: Json): Json =>
  [part.get('file'), member(part, 'inlineData'), member(part, 'fileData')].find(({ exists }) => exists) ??
  part;

const firstString = (holder: Json, ...names: string[]): string | undefined =>
  names.map((name) => member(holder, name).string).find((value) => value !== undefined);

export function partAsWritten(part: Json, isWrapped: boolean): Part {
  const text = part.get('text').string;
  if (text) return { type: 'text', text };
  const file = fileIn(part);
  const base64 = firstString(file, 'raw', 'bytes', 'fileWithBytes', ...(file === part ? [] : ['data']));
  const url = firstString(file, 'url', 'uri', 'fileWithUri', 'fileUri');
  const name = firstString(file, 'filename', 'name', 'displayName');
  const mediaType = firstString(file, 'mediaType', 'mimeType');
  // Some encoders write the members that are not set as empty strings.
  if (base64 !== undefined && (base64 || !url) && (base64 || text === undefined))
    return { type: 'file', mediaType: mediaType ?? '', base64, name };
  if (url || (url !== undefined && text === undefined)) return { type: 'link', url, name, mediaType };
  if (text !== undefined) return { type: 'text', text };
  return {
    type: 'data',
    json: (part.get('data').value === undefined ? part : dataOf(part, isWrapped)).text,
  };
}

export const messageIdOf = (message: Json): string | undefined => member(message, 'messageId').string;

const keyOf = (message: Json): string => messageIdOf(message) || message.text;

/** 1 is the user in the proto's enum. */
const isFromUser = (message: Json): boolean =>
  message.get('role').number === 1 || /user$/i.test(message.get('role').string ?? '');

export const saidIn = (message: Json): Said => ({
  id: messageIdOf(message) || undefined,
  from: isFromUser(message) ? 'client' : 'server',
  parts: partsOf(message),
});

/** The last message in a task's history, if it is the agent's. A repeat of an earlier message does not count. */
export function lastAgentMessage(task: Json): Part[] {
  const turns = new Map(task.get('history').items.map((message) => [keyOf(message), message]));
  const last = [...turns.values()].at(-1);
  return last && !isFromUser(last) ? partsOf(last) : [];
}

/** The task in a path such as `tasks/1`, by which 0.3's proto names it. */
export const taskIdInPath = (params: Json): string | undefined =>
  /^tasks\/([^/]+)/.exec(params.get('name').string ?? params.get('parent').string ?? '')?.[1];

/** The task that a request's params name. */
export const taskIdIn = (params: Json): string | undefined =>
  params.get('message').get('taskId').string ??
  params.get('taskId').string ??
  params.get('id').string ??
  taskIdInPath(params);
