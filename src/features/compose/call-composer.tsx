import { useMemo, useRef, useState, type ReactElement } from 'react';
import type { ConnectionView } from '../../core/engine/connection-view';
import { objectProblem } from '../../core/json/parse';
import { compact, withMembers } from '../../core/json/text';
import { paramsOf, type CatalogItem, type ItemCall } from '../../core/model/catalog';
import { useDraft } from '../../state/drafts';
import { editAsRaw } from '../../state/edit-request';
import { engine } from '../../state/engine';
import { JsonEditor } from '../../ui/json-editor/json-editor';
import { initialValue } from '../../ui/schema-form/initial-value';
import { SchemaForm } from '../../ui/schema-form/schema-form';
import { SchemaWarnings } from '../../ui/schema-form/schema-warnings';
import { Tabs } from '../../ui/tabs';
import { Completions } from './completions';
import styles from './composer.module.css';
import { Description } from './description';
import { SendForm } from './send-form';
import { WirePreview } from './wire-preview';

const VIEWS = ['Form', 'JSON', 'Wire preview'];

interface CallComposerProps {
  connection: ConnectionView;
  draftKey: string;
  item: CatalogItem;
  call: ItemCall;
}

/** A field's broken text is not in the values. That of a top-level field goes back in under its name. */
function withBrokenFields(values: string, form: HTMLFormElement): string {
  const broken = Array.from(
    form.querySelectorAll<HTMLTextAreaElement>(`textarea:invalid:not(fieldset *)`),
    ({ labels, value }) => [labels[0]?.dataset.name ?? '', value] as const,
  );
  return withMembers(compact(values), Object.fromEntries(broken));
}

/** The form, the JSON and the preview are three views of one text. */
export function CallComposer({ connection, draftKey, item, call }: CallComposerProps): ReactElement {
  const { method, schema } = call;
  const hasArguments = schema !== undefined;
  // A blank form breaks most schemas, which is no news until it is edited or sent.
  const [wasSent, setWasSent] = useState(false);
  const form = useRef<HTMLFormElement>(null);
  const initial = useMemo(() => initialValue(schema, { withDefaults: false }), [schema]);
  const [values, setValues] = useDraft(draftKey, initial);
  const views = hasArguments ? VIEWS : VIEWS.filter((name) => name !== 'JSON');
  const [pickedView, pickView] = useDraft('composer view', 'Form');
  const problem = objectProblem(values, 'The arguments');
  // Only the editor can show text that is not JSON.
  const view = problem ? 'JSON' : views.includes(pickedView) ? pickedView : 'Form';
  const send = (way: ItemCall) => () =>
    engine.request(connection.id, way.method, paramsOf(way, compact(values)));

  return (
    <SendForm
      ref={form}
      inputs={{ key: draftKey, value: values, describe: compact, restore: setValues }}
      send={send(call)}
      alternatives={item.alternatives?.map(({ label, call: way }) => ({ label, send: send(way) }))}
      problem={problem}
      openRaw={() => editAsRaw(connection, call, problem ? values : withBrokenFields(values, form.current!))}
      onSent={() => setWasSent(true)}
      footnote={
        hasArguments && (values !== initial || wasSent) && <SchemaWarnings schema={schema} value={values} />
      }
    >
      <Tabs
        label="View"
        tabs={views}
        value={view}
        // A field with broken text is not in `values`, and would be lost with the form.
        onChange={(next) => form.current?.reportValidity() && pickView(next)}
        className={view === 'JSON' ? undefined : styles.snug}
      >
        {view === 'Form' && (
          <div className={styles.body}>
            <Description item={item} />
            {hasArguments && <SchemaForm schema={schema} value={values} onChange={setValues} />}
            {call.completionRef && (
              <Completions connection={connection.id} call={call} values={values} onChange={setValues} />
            )}
          </div>
        )}
        {view === 'JSON' && (
          <div className={styles.editor}>
            <JsonEditor
              label="Arguments as JSON"
              value={values}
              onChange={setValues}
              schema={schema}
              onSubmit={() => form.current?.requestSubmit()}
            />
          </div>
        )}
        {view === 'Wire preview' && (
          <WirePreview
            of={[draftKey, values]}
            ask={async () => engine.preview(connection.id, method, paramsOf(call, compact(values)))}
          />
        )}
      </Tabs>
    </SendForm>
  );
}
