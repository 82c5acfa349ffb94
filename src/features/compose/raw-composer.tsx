import type { ReactElement } from 'react';
import type { ConnectionView } from '../../core/engine/connections/view';
import { RAW_ITEM, rawKey } from '../../state/compose/catalog-selection';
import { draftOf, inOtherNotation, requestOf, type RawDraft } from '../../state/compose/raw-draft';
import { useDraft } from '../../state/drafts/drafts';
import { engine } from '../../state/engine/client';
import { useEngineOrProblem } from '../../state/engine/queries';
import { useRunner } from '../../state/engine/use-runner';
import { showResult } from '../../state/view';
import { OfferButton } from '../../ui/commands/offers';
import { Checkbox, CodeArea, Input, Remark } from '../../ui/controls/fields';
import { Hint, Problem } from '../../ui/layout/pane';
import styles from './composer.module.css';
import { SendForm } from './send-form';

/** Sends any bytes and headers on the connection, as text or hex. */
export function RawComposer({ connection }: { connection: ConnectionView }): ReactElement {
  const { id, place, identity } = connection;
  const template = async (): Promise<RawDraft> => draftOf(await engine.rawTemplate(id));
  const { data: initial, problem } = useEngineOrProblem(['raw template', id], template);
  const [draft, setDraft] = useDraft<RawDraft | undefined>(rawKey(place), initial);
  const { run, error } = useRunner();
  if (!draft) return <Hint>{problem}</Hint>;

  const edit = (changes: Partial<RawDraft>): void => setDraft({ ...draft, ...changes });
  const isOnChannel = draft.method === 'SEND';
  return (
    <SendForm
      title={RAW_ITEM.name}
      composed={{ raw: draft }}
      inputs={{
        key: rawKey(place),
        value: draft,
        isEdited: draft !== initial,
        describe: ({ body, method }) => body || method,
        restore: setDraft,
      }}
      send={async () => showResult(await engine.sendRaw(id, requestOf(draft)))}
    >
      <div className={styles.body}>
        {!isOnChannel && (
          <>
            <div className={styles.target}>
              <Input
                aria-label="Method"
                spellCheck={false}
                value={draft.method}
                onChange={(value) => edit({ method: value })}
              />
              <Input
                aria-label="URL"
                spellCheck={false}
                value={draft.url}
                onChange={(value) => edit({ url: value })}
              />
            </div>
            <CodeArea
              label="Headers"
              value={draft.headerLines}
              onChange={(headerLines) => edit({ headerLines })}
            />
          </>
        )}
        <CodeArea label="Body" value={draft.body} onChange={(body) => edit({ body })} />
        <div className={styles.line}>
          <Checkbox
            label="Hex"
            value={draft.isHex}
            onChange={() => run(async () => setDraft(inOtherNotation(draft)))}
          />
          <span />
          <OfferButton
            variant="quiet"
            title="A valid request, with the current session and a new id"
            offer="Start the raw request over"
            onClick={() => run(async () => setDraft(await template()))}
          >
            Start over
          </OfferButton>
        </div>
        <Problem>{error}</Problem>
        <Remark>
          {identity?.transport === 'stdio'
            ? 'Written to stdin exactly as typed. End each message with a line break.'
            : 'Sent exactly as typed, plus the headers that you connected with.'}
        </Remark>
      </div>
    </SendForm>
  );
}
