import { useMemo, useState, type ReactElement } from 'react';
import type { ConnectionView } from '../../core/engine/connections/view';
import { Json } from '../../core/json/json';
import { parseJson } from '../../core/json/parse';
import { compact } from '../../core/json/text';
import { paramsOf, type CatalogItem, type ItemCall } from '../../core/model/catalog';
import { expandTemplate } from '../../core/model/uri-template';
import { SHOWS_SCHEMA } from '../../state/compose/catalog-selection';
import { editAsRaw } from '../../state/compose/edit-request';
import { useDraft, useScratch } from '../../state/drafts/drafts';
import { engine } from '../../state/engine/client';
import { showResult } from '../../state/view';
import { OfferLink } from '../../ui/commands/offers';
import { runCommand } from '../../ui/commands/registry';
import { Tabs } from '../../ui/controls/tabs';
import { JsonEditor } from '../../ui/json-editor/json-editor';
import { SCROLLABLE } from '../../ui/keyboard/conventions';
import { initialValue, template } from '../../ui/schema-form/initial-value';
import { SchemaForm } from '../../ui/schema-form/schema-form';
import { SchemaWarnings } from '../../ui/schema-form/schema-warnings';
import { UndeclaredNotice } from '../../ui/schema-form/undeclared-notice';
import { asTyped, holdsUnparsed, sendable, valuesProblem } from '../../core/json-schema/shape/unparsed';
import { Completions } from './completions';
import styles from './composer.module.css';
import { Definition, Description } from './item-view';
import { SendForm, VIEW_COMMANDS } from './send-form';
import { WirePreview } from './wire-preview';

const VIEWS = ['Form', 'JSON', 'Schema', 'Wire preview'];
const SUBJECT = 'The arguments';

interface CallComposerProps {
  connection: ConnectionView;
  draftKey: string;
  item: CatalogItem;
  call: ItemCall;
  onUse: () => void;
}

const oneLineOf = (values: string): string => (parseJson(values).ok ? asTyped(compact(values)) : values);

/** The form, the JSON and the preview are three views of one text. */
export function CallComposer({ connection, draftKey, item, call, onUse }: CallComposerProps): ReactElement {
  const { method, schema } = call;
  const hasArguments = schema !== undefined;
  // A blank form breaks most schemas, so warnings show only once it has been edited or sent.
  const [wasSent, setWasSent] = useState(false);

  const initial = useMemo(() => initialValue(schema, { withDefaults: false }), [schema]);
  const blanks = useMemo(() => template(schema), [schema]);
  const [values, setValues] = useDraft(draftKey, initial);
  const isEdited = values !== initial;
  const views = VIEWS.filter(
    (name) => (name !== 'JSON' || hasArguments) && (name !== 'Schema' || item.definition),
  );
  const [valuesView, setValuesView] = useDraft('composer view', 'Form');
  const [showsSchema, setShowsSchema] = useScratch<boolean>(SHOWS_SCHEMA, false);
  const pickedView = showsSchema ? 'Schema' : valuesView;
  const problem = valuesProblem(values, SUBJECT);
  // A field can show its own broken text. Only the editor can show arguments that are not JSON at all.
  const needsEditor = problem !== undefined && !holdsUnparsed(values);
  const view = needsEditor ? 'JSON' : views.includes(pickedView) ? pickedView : 'Form';
  const paramsFor = (variant: ItemCall): string => paramsOf(variant, sendable(values, SUBJECT));
  const send = (variant: ItemCall) => async () =>
    showResult(await engine.request(connection.id, variant.method, paramsFor(variant)));

  function pickView(name: string): void {
    setShowsSchema(name === 'Schema');
    if (name !== 'Schema') setValuesView(name);
  }

  function editJson(text: string): void {
    // Otherwise the form would replace the editor as soon as its text was valid JSON again.
    if (pickedView !== 'JSON') pickView('JSON');
    setValues(text);
  }

  return (
    <SendForm
      title={item.name}
      effect={item.effect}
      inputs={
        hasArguments
          ? { key: draftKey, value: values, isEdited, describe: oneLineOf, restore: setValues }
          : undefined
      }
      call={{
        connection,
        method,
        item: Json.tryParse(call.params)?.get('name').string,
        params: () => paramsFor(call),
      }}
      composed={{ values }}
      onUse={onUse}
      send={send(call)}
      alternatives={item.alternatives?.map(({ label, call: variant }) => ({ label, send: send(variant) }))}
      problem={view === 'Form' || view === 'Wire preview' ? undefined : problem}
      openRaw={problem ? () => editAsRaw(connection, call, oneLineOf(values)) : undefined}
      onSent={() => setWasSent(true)}
      footnote={
        hasArguments && (
          <>
            {typeof call.values === 'object' && !problem && (
              <p className={styles.uri}>
                Reads <output aria-label="URI">{expandTemplate(call.values.template, values)}</output>
              </p>
            )}
            {view === 'JSON' && !isEdited && blanks !== initial && (
              <p>
                <OfferLink onClick={() => setValues(blanks)}>Insert the required arguments</OfferLink>
              </p>
            )}
            {isEdited && !needsEditor && (
              <UndeclaredNotice schema={schema} value={values} onChange={setValues} />
            )}
            {(isEdited || wasSent) && <SchemaWarnings schema={schema} value={values} />}
          </>
        )
      }
    >
      <div className={styles.content} data-fills={view === 'JSON'}>
        <Description item={item} />
        <Tabs
          label="View"
          tabs={views}
          value={view}
          onChange={pickView}
          commands={VIEW_COMMANDS}
          renderTab={(name) =>
            name === 'Wire preview' ? (
              <>
                Wire<span className={styles.optional}> preview</span>
              </>
            ) : (
              name
            )
          }
          className={styles.views}
        >
          {view === 'Form' && (
            <div className={styles.body}>
              {hasArguments && <SchemaForm schema={schema} value={values} onChange={setValues} />}
              {call.completionRef && !problem && (
                <Completions connection={connection.id} call={call} values={values} onChange={setValues} />
              )}
            </div>
          )}
          {view === 'JSON' && (
            <JsonEditor
              label="Arguments as JSON"
              value={asTyped(values)}
              onChange={editJson}
              schema={schema}
              onSubmit={() => void runCommand('compose.send', 'keyboard')}
            />
          )}
          {view === 'Schema' && (
            <div className={styles.body} {...SCROLLABLE}>
              <Definition item={item} />
            </div>
          )}
          {view === 'Wire preview' && (
            <WirePreview
              of={[draftKey, values]}
              ask={async () => engine.preview(connection.id, method, paramsFor(call))}
            />
          )}
        </Tabs>
      </div>
    </SendForm>
  );
}
