import { schemaFrom } from '../../json-schema/digits';
import type { Json } from '../../json/json';
import { textParts, type Part } from '../../model/operations/content';
import type { Question } from '../../model/operations/question';
import { blockParts } from './content';

const SAMPLING_SCHEMA = {
  type: 'object',
  properties: { text: { type: 'string', description: 'What the model would say' } },
  required: ['text'],
};

export const isQuestion = (method: string): boolean =>
  method === 'elicitation/create' || method === 'sampling/createMessage';

/** Turns a server's request for input into what the user is shown. */
export function questionFrom(id: string, method: string | undefined, params: Json): Question {
  if (method === 'sampling/createMessage')
    return { id, type: 'sampling', parts: promptParts(params), schema: SAMPLING_SCHEMA };
  if (method !== 'elicitation/create') {
    const text = `The server asks for ${method ?? 'something unnamed'}, which Wirelens did not offer.`;
    return { id, type: 'unsupported', parts: textParts(text) };
  }
  const parts = textParts(params.get('message').string);
  return params.get('mode').string === 'url'
    ? { id, type: 'url', parts, url: params.get('url').string ?? '' }
    : { id, type: 'form', parts, schema: schemaFrom(params.get('requestedSchema')) ?? {} };
}

function messageParts(message: Json): Part[] {
  const role = message.get('role').string ?? 'no role';
  return blockParts(message.get('content')).map((part) =>
    part.type === 'text' ? { ...part, text: `${role}: ${part.text}` } : part,
  );
}

function promptParts(params: Json): Part[] {
  const system = params.get('systemPrompt').string;
  return [
    ...textParts('The server wants a model’s reply. Write it yourself.'),
    ...textParts(system && `system: ${system}`),
    ...params.get('messages').items.flatMap(messageParts),
  ];
}

const methodOf = (inputRequests: Json, key: string): string | undefined =>
  inputRequests.get(key).get('method').string;

/** Roots are a setting, so a request for them is answered without asking. */
export const rootsKeysIn = (inputRequests: Json): string[] =>
  inputRequests.keys.filter((key) => methodOf(inputRequests, key) === 'roots/list');

export const questionsIn = (inputRequests: Json): Question[] =>
  inputRequests.keys
    .filter((key) => methodOf(inputRequests, key) !== 'roots/list')
    .map((key) => questionFrom(key, methodOf(inputRequests, key), inputRequests.get(key).get('params')));
