import type { Json } from '../json/json';
import { prettyPrint, textAt, withMembers } from '../json/text';
import { textParts } from '../model/content';
import type { Question } from '../model/question';
import { dataOf, partsOf, rawPartsOf } from './content';

/** What a waiting task's status asks. A2A has no form for that, only conventions. */
export function questionIn(status: Json): Question {
  const message = status.get('message');
  const parts = partsOf(message);
  const structured = rawPartsOf(message).findLast((part) => dataOf(part).keys.length > 0);
  return {
    id: message.get('messageId').string ?? 'reply',
    type: 'reply',
    parts: parts.length > 0 ? parts : textParts('The agent waits for you, and does not say why.'),
    data: structured && answersTo(structured),
  };
}

/** Google's ADK resumes only on a function response that repeats the call's id and name. */
function answersTo(part: Json): Question['data'] {
  const data = dataOf(part);
  const metadata = part.get('metadata');
  const typeKey = metadata.keys.find(
    (key) => key.endsWith('_type') && metadata.get(key).string === 'function_call',
  );
  const id = data.get('id').text || undefined;
  const answer = (isYes: boolean): string =>
    prettyPrint(
      typeKey
        ? withMembers('{}', {
            id,
            name: data.get('name').text || undefined,
            response: `{"confirmed":${isYes}}`,
          })
        : withMembers('{}', { id, approved: String(isYes) }),
    );
  return {
    approve: answer(true),
    decline: answer(false),
    metadata: typeKey && JSON.stringify({ [typeKey]: 'function_response' }),
  };
}

/** Data that answers a function call without naming it is taken for the response alone. */
export function addressed(answer: string, { approve, metadata }: NonNullable<Question['data']>): string {
  return metadata && textAt(answer, 'id') === undefined ? withMembers(approve, { response: answer }) : answer;
}
