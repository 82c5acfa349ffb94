import { schemaFrom, writtenText } from '../json-schema/digits';
import type { Json } from '../json/json';
import { objectText, textAt, withMembers, type Member } from '../json/text';
import { asObject } from '../json/values';
import { textParts, type Part } from '../model/operations/content';
import type { Question } from '../model/operations/question';
import type { Input } from '../net/client/driver';
import { requireObjectText } from '../net/usage-error';
import { blockParts } from './read/content';

const SAMPLING_SCHEMA = {
  type: 'object',
  properties: { text: { type: 'string', description: 'What the model would say' } },
  required: ['text'],
};

export const isQuestion = (method: string): boolean =>
  method === 'elicitation/create' || method === 'sampling/createMessage';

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

function promptParts(params: Json): Part[] {
  const system = params.get('systemPrompt').string;
  return [
    ...textParts('The server wants a model’s reply. Write it yourself.'),
    ...textParts(system && `system: ${system}`),
    ...params
      .get('messages')
      .items.flatMap((message) =>
        blockParts(message.get('content')).map((part) =>
          part.type === 'text'
            ? { ...part, text: `${message.get('role').string ?? 'no role'}: ${part.text}` }
            : part,
        ),
      ),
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

/** What a form that is left as it stands would send. */
function defaultsOf(schema: unknown): string {
  const fields = Object.entries(asObject(asObject(schema).properties));
  return objectText(
    fields
      .filter(([, field]) => asObject(field).default !== undefined)
      .map(([name, field]): Member => [
        name,
        writtenText(asObject(field), 'default') ?? JSON.stringify(asObject(field).default),
      ]),
  );
}

/** The result that approves a question. For sampling, plain text, `{text}` and a whole result all do. */
export function approval({ type, schema }: Question, answer: Input | undefined): string {
  if (type === 'url') return '{"action":"accept"}';
  const isPlain = type === 'sampling' && answer?.type === 'text' && !answer.text.trimStart().startsWith('{');
  const given = isPlain
    ? JSON.stringify({ text: answer.text })
    : requireObjectText(answer?.text ?? defaultsOf(schema), 'The answer');
  if (type === 'form') return withMembers('{"action":"accept"}', { content: given });
  if (textAt(given, 'content')) return given;
  const content = withMembers('{"type":"text"}', { text: textAt(given, 'text') ?? '""' });
  return withMembers('{"role":"assistant","model":"a person, through Wirelens","stopReason":"endTurn"}', {
    content,
  });
}
