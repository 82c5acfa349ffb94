import { useMemo, useRef, type ReactElement } from 'react';
import { objectProblem } from '../../core/json/parse';
import { compact, withMembers } from '../../core/json/text';
import type { CatalogItem } from '../../core/model/catalog';
import { useDraft } from '../../state/drafts';
import { engine } from '../../state/engine';
import { JsonEditor } from '../../ui/json-editor/json-editor';
import { initialValue } from '../../ui/schema-form/initial-value';
import { SchemaForm } from '../../ui/schema-form/schema-form';
import { SchemaWarnings } from '../../ui/schema-form/schema-warnings';
import { Tabs } from '../../ui/tabs';
import styles from './composer.module.css';
import { Description } from './description';
import { SendForm } from './send-form';
import { WirePreview } from './wire-preview';

const VIEWS = ['Form', 'JSON', 'Wire preview'];

interface CallComposerProps {
  connection: string;
  draftKey: string;
  item: CatalogItem;
  call: NonNullable<CatalogItem['call']>;
}

/** The form, the JSON and the preview are three views of one text. */
export function CallComposer({ connection, draftKey, item, call }: CallComposerProps): ReactElement {
  const { method, schema } = call;
  const hasArguments = schema !== undefined;
  const form = useRef<HTMLFormElement>(null);
  const initial = useMemo(() => initialValue(schema, { withDefaults: false }), [schema]);
  const [values, setValues] = useDraft(draftKey, initial);
  const views = hasArguments ? VIEWS : VIEWS.filter((name) => name !== 'JSON');
  const [pickedView, pickView] = useDraft('composer view');
  const problem = objectProblem(values, 'The arguments');
  // Only the editor can show text that is not JSON.
  const view = problem ? 'JSON' : views.includes(pickedView) ? pickedView : 'Form';
  const params =
    hasArguments && !problem ? withMembers(call.params, { arguments: compact(values) }) : call.params;

  return (
    <SendForm
      ref={form}
      send={() => engine.request(connection, method, params)}
      problem={problem}
      footnote={hasArguments && <SchemaWarnings schema={schema} value={values} />}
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
        {view === 'Wire preview' && <WirePreview connection={connection} method={method} params={params} />}
      </Tabs>
    </SendForm>
  );
}
