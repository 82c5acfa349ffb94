import type { Json } from '../../json/json';
import { membersOf, objectText, textAt } from '../../json/text';
import type { Replay } from '../../net/client/replay';
import { readEvent } from '../events';
import { isSendVerb, verbOf } from '../methods';
import { questionIn } from '../questions';
import { draftOf } from './message-draft';

const isAboutPush = (name: string): boolean => /push/i.test(name);

/** A capture must not choose where an agent posts, so params go without their webhook, however that is spelled. */
const withoutWebhook = (params: string): string =>
  objectText(
    membersOf(params)
      .filter(([key]) => !isAboutPush(key))
      .map(([key, value]) => [key, /^configuration$/i.test(key) ? withoutWebhook(value) : value]),
  );

function draftText(method: string, params: Json): string | undefined {
  const draft = draftOf(method, params);
  const otherParams = draft?.otherParams && withoutWebhook(draft.otherParams);
  return draft && JSON.stringify({ ...draft, wantsPush: undefined, otherParams });
}

export const a2aReplay: Replay = {
  // Each version and binding spells a result in its own way.
  pinsOf: ({ version, transport }) => ({ protocol: 'a2a', version, transport }),

  requestOf({ method, params }) {
    if (isAboutPush(method)) return 'It is about a webhook, whose address a capture must not choose.';
    const draft = draftText(method, params);
    if (draft) return { method: 'message', params: draft };
    if (isSendVerb(verbOf(method))) return 'Its message is malformed.';
    return { method, params: params.exists ? withoutWebhook(params.text) : undefined };
  },

  movesIn({ method, params, waiting }) {
    if (verbOf(method) === 'cancel') return [{ kind: 'cancel' }];
    const input = draftText(method, params);
    const status = waiting && readEvent(waiting)?.body.get('status');
    return input ? [{ kind: 'message', input, question: status && questionIn(status) }] : [];
  },

  // Which status message a poll meets is a matter of chance.
  incidentalIn: ({ method, params }) =>
    method === 'message' && textAt(params, 'mode') === '"poll"' ? ['history', 'message'] : ['history'],
};
