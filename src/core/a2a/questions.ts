/** Reads what a waiting task asks, and writes the answer. A2A has no form for either, only conventions. */
import { Json } from '../json/json';
import { arrayText, compact, prettyPrint, withMembers } from '../json/text';
import { textParts } from '../model/operations/content';
import type { Question } from '../model/operations/question';
import type { MessageDraft } from '../net/client/message-draft';
import { dataOf, messageIdOf, partsOf, rawPartsOf, wrapsData } from './content';

type Answers = NonNullable<Question['data']>;

export function questionIn(status: Json): Question {
  const message = status.get('message');
  const parts = partsOf(message);
  const structured = rawPartsOf(message)
    .map((part) => ({ data: dataOf(part, wrapsData(message)), metadata: part.get('metadata') }))
    .filter(({ data }) => data.keys.length > 0);
  const last = structured.at(-1);
  return {
    id: messageIdOf(message) ?? 'reply',
    type: 'reply',
    parts:
      parts.length > 0
        ? parts
        : textParts('The agent is waiting for your input, but did not say what it needs.'),
    data: functionResponses(structured) ?? (last && plainAnswers(last.data)),
  };
}

function plainAnswers(data: Json): Answers {
  const answer = (isYes: boolean): string =>
    prettyPrint(withMembers('{}', { id: data.get('id').text || undefined, approved: String(isYes) }));
  return { approve: answer(true), decline: answer(false) };
}

/** Frameworks built on ADK put a prefix of their own in place of `adk`. */
const keyOf = (metadata: Json, ending: string, value: unknown): string | undefined =>
  metadata.keys.find((key) => key.endsWith(ending) && metadata.get(key).value === value);

/** Google's ADK resumes a call only on a function response that repeats its id and name. */
function functionResponses(parts: { data: Json; metadata: Json }[]): Answers | undefined {
  const calls = parts.filter(({ metadata }) => keyOf(metadata, '_type', 'function_call'));
  if (calls.length === 0) return undefined;
  const paused = calls.filter(({ metadata }) => keyOf(metadata, '_is_long_running', true));
  const answer = (isYes: boolean): string => {
    const responses = (paused.length > 0 ? paused : calls).map(({ data }) =>
      withMembers('{}', {
        id: data.get('id').text || undefined,
        name: data.get('name').text || undefined,
        response: `{"confirmed":${isYes}}`,
      }),
    );
    return prettyPrint(responses.length > 1 ? arrayText(responses) : responses[0]!);
  };
  const typeKey = keyOf(calls[0]!.metadata, '_type', 'function_call')!;
  return {
    approve: answer(true),
    decline: answer(false),
    metadata: JSON.stringify({ [typeKey]: 'function_response' }),
  };
}

/** The data parts for an answer in JSON text: one part, or one for each function call that it answers. */
export function answerParts(answer: string, answers?: Answers): MessageDraft['parts'] {
  const metadata = answers?.metadata;
  const texts = metadata ? asFunctionResponses(Json.parse(answer), Json.parse(answers.approve)) : [answer];
  return texts.map((text) => ({ type: 'data', json: compact(text), metadata }));
}

/** An answer that names no call becomes the `response` of each offered one, even if it has an `id` of its own. */
function asFunctionResponses(answer: Json, offered: Json): string[] {
  const listed = (json: Json): Json[] => (json.items.length > 0 ? json.items : [json]);
  const calls = listed(offered);
  const ids = new Set(calls.map((call) => call.get('id').string));
  const namesCall = (item: Json): boolean =>
    item.get('id').exists && (item.get('response').exists || ids.has(item.get('id').string));
  if (listed(answer).every(namesCall)) return listed(answer).map(({ text }) => text);
  return calls.map((call) => withMembers(call.text, { response: answer.text }));
}
