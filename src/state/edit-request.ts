import type { ConnectionView } from '../core/engine/connection-view';
import { envelopeIn } from '../core/framing/decode';
import { prettyPrint, textAt } from '../core/json/text';
import { paramsOf, type ItemCall } from '../core/model/catalog';
import { RAW_ITEM, rawKey, selectItem, valuesKey } from './catalog-selection';
import { setDraft } from './drafts';
import { engine } from './engine';
import { draftOf } from './raw-draft';
import { useView } from './view';

/** Puts a row's request in the composer: in its tool's or prompt's form if it has one, and else in raw mode. */
export async function editRequest(connection: string, row: number, asBytes: boolean): Promise<void> {
  const { place } = (await engine.connections()).find(({ id }) => id === connection)!;
  const draft = draftOf(await engine.rawTemplate(connection, row));
  const envelope = asBytes ? undefined : envelopeIn(draft.body);
  useView.setState({ connection });
  if (envelope?.type === 'request') {
    const { method, params } = envelope;
    const shelf = method === 'tools/call' ? 'tools' : 'prompts';
    const items = (await engine.catalog(connection))[shelf];
    const item = items.find(
      ({ call }) => call?.method === method && textAt(call.params, 'name') === params.get('name').text,
    );
    if (item) {
      setDraft(valuesKey(place, item), prettyPrint(params.get('arguments').text || '{}'));
      return selectItem(place, shelf, item);
    }
  }
  setDraft(rawKey(place), draft);
  selectItem(place, 'more', RAW_ITEM);
}

/** Stands in for the values while the request is built, since they need not be JSON. */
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
  const body = isAmongParams
    ? draft.body.replace(PLACEHOLDER.slice(0, -1), () => typed.replace(/\}\s*$/, ''))
    : draft.body.replace(PLACEHOLDER, () => typed);
  setDraft(rawKey(place), { ...draft, body });
  selectItem(place, 'more', RAW_ITEM);
}
