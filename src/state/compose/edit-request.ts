import type { ConnectionView } from '../../core/engine/connections/view';
import { envelopeIn } from '../../core/framing/decode';
import { prettyPrint, textAt } from '../../core/json/text';
import { paramsOf, type ItemCall } from '../../core/model/catalog';
import { UsageError } from '../../core/net/usage-error';
import { getDraft, setDraft } from '../drafts/drafts';
import { keepReplaced } from '../drafts/recents';
import { engine } from '../engine/client';
import { useView } from '../view';
import { RAW_ITEM, rawKey, selectItem, showTab, valuesKey } from './catalog-selection';
import { replaceMessage } from './message-inputs';
import { draftOf, type RawDraft } from './raw-draft';

function replaceDraft(key: string, value: unknown): void {
  keepReplaced(key, getDraft(key), value);
  setDraft(key, value);
}

function openRaw(place: string, draft: RawDraft): void {
  replaceDraft(rawKey(place), draft);
  selectItem(place, 'more', RAW_ITEM);
}

/** Puts a row's request in the composer: in the form of its tool, prompt or message, and else in raw mode. */
export async function editRequest(connection: string, row: number, asBytes: boolean): Promise<void> {
  const { place, identity } = (await engine.connections()).find(({ id }) => id === connection)!;
  const draft = draftOf(await engine.rawTemplate(connection, row));
  useView.setState({ connection });
  if (asBytes) return openRaw(place, draft);

  const message =
    identity?.protocol === 'a2a' &&
    (await import('../../core/a2a/drive/message-draft')).readMessage(draft.url, draft.body);
  if (message) {
    replaceMessage(place, message);
    return showTab(place, 'skills');
  }
  const envelope = envelopeIn(draft.body);
  if (envelope?.type === 'request') {
    const { method, params } = envelope;
    const tab = method === 'tools/call' ? 'tools' : 'prompts';
    const items = (await engine.catalog(connection))[tab];
    const item = items.find(
      ({ call }) => call?.method === method && textAt(call.params, 'name') === params.get('name').text,
    );
    if (item) {
      replaceDraft(valuesKey(place, item), prettyPrint(params.get('arguments').text || '{}'));
      return selectItem(place, tab, item);
    }
  }
  openRaw(place, draft);
}

/** Takes the place of the values while the engine builds the request, since they need not be valid JSON. */
const PLACEHOLDER = '{"\\u0000":0}';

/** Puts a call in raw mode with its values exactly as they were typed. */
export async function editAsRaw(
  { id, place }: ConnectionView,
  call: ItemCall,
  values: string,
): Promise<void> {
  const draft = draftOf(await engine.prepareRaw(id, call.method, paramsOf(call, PLACEHOLDER)));
  const typed = values.replace(/\s*\n\s*/g, ' ');
  const isAmongParams = call.values === 'params';
  const placeholder = isAmongParams ? PLACEHOLDER.slice(0, -1) : PLACEHOLDER;
  if (!draft.body.includes(placeholder))
    throw new UsageError(
      'This request puts its values in the URL, so they must be valid JSON even in raw mode.',
    );
  const body = draft.body.replace(placeholder, () => (isAmongParams ? typed.replace(/\}\s*$/, '') : typed));
  openRaw(place, { ...draft, body });
}
