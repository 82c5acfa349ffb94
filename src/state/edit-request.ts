import { envelopeIn } from '../core/framing/decode';
import { prettyPrint, textAt } from '../core/json/text';
import { RAW_ITEM, rawKey, selectItem, valuesKey } from './catalog-selection';
import { setDraft } from './drafts';
import { engine } from './engine';
import { draftOf } from './raw-draft';
import { useView } from './view';

/** Puts a row's request in the composer: in its tool's or prompt's form if it has one, and else in raw mode. */
export async function editRequest(connection: string, row: number, asBytes: boolean): Promise<void> {
  const { address } = (await engine.connections()).find(({ id }) => id === connection)!;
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
      setDraft(valuesKey(address, item), prettyPrint(params.get('arguments').text || '{}'));
      return selectItem(address, shelf, item);
    }
  }
  setDraft(rawKey(address), draft);
  selectItem(address, 'more', RAW_ITEM);
}
