import { Search } from 'lucide-react';
import { useRef, useState, type KeyboardEvent, type ReactElement } from 'react';
import { flushSync } from 'react-dom';
import { bySeverity, type Finding } from '../../core/model/checks/findings';
import { useActions } from '../../state/actions';
import { useUnmuted } from '../../state/drafts/muting';
import { usePayload, useRowContext } from '../../state/engine/queries';
import { Button } from '../../ui/controls/button';
import { Tabs } from '../../ui/controls/tabs';
import { FindingText } from '../../ui/format/finding-text';
import { Pane } from '../../ui/layout/pane';
import styles from './detail.module.css';
import { Find } from './find';
import { Footer } from './footer';
import { HeadersTab, MirroredHeaders } from './headers-tab';
import { JsonTab, RenderedTab } from './payload-tabs';
import { RawTab } from './raw-tab';
import { RowSummary } from './row-summary';
import { TABS, type Tab } from './tab-names';
import { TimingTab } from './timing-tab';

export function RowDetail({ row }: { row: number }): ReactElement | undefined {
  const [tab, setTab] = useState<Tab>('JSON');
  const whole = useRowContext(row);
  const findings = useUnmuted(whole?.findings ?? []);
  const context = whole && { ...whole, findings };
  const payload = usePayload(row);
  const [isFinding, setIsFinding] = useState(false);
  const findBox = useRef<HTMLInputElement>(null);
  const section = useRef<HTMLElement>(null);

  function openFind(): void {
    flushSync(() => setIsFinding(true));
    findBox.current?.focus();
    findBox.current?.select();
  }

  function closeFind(): void {
    setIsFinding(false);
    section.current?.querySelector<HTMLElement>('[role="tab"][aria-selected="true"]')?.focus();
  }

  // The browser's own search would miss what a tab leaves out, so then the key is ours wherever the focus is.
  const keys = payload && payload.raw.bytes.length < payload.raw.size ? 'Mod+F' : undefined;
  useActions('Row', [{ title: 'Find in this row', keys, isDisabled: !context?.exchange, run: openFind }]);
  if (!context || payload === undefined) return undefined;
  const { exchange } = context;
  if (!exchange) {
    return (
      <Pane title="Detail">
        <RowSummary context={context} />
      </Pane>
    );
  }
  const hasText = payload !== null && payload.text !== '';
  const content = (
    <>
      {tab === 'JSON' && <MirroredHeaders context={context} />}
      {(tab === 'JSON' || tab === 'Rendered') && !hasText && <RowSummary context={context} />}
      {tab === 'JSON' && hasText && <JsonTab payload={payload} findings={findings} />}
      {tab === 'Rendered' && hasText && <RenderedTab payload={payload} context={context} />}
      {tab === 'Raw' && <RawTab payload={payload} row={context.row} exchange={exchange} />}
      {tab === 'Headers' && <HeadersTab exchange={exchange} context={context} />}
      {tab === 'Timing' && <TimingTab exchange={exchange} context={context} />}
    </>
  );

  function findOnShortcut(event: KeyboardEvent): void {
    const isShortcut = event.key === 'F3' || (event.key === 'f' && (event.ctrlKey || event.metaKey));
    // The editor's own search has more options, but sees only what the editor holds.
    const isEditors = !payload?.isCut && (event.target as Element).closest('.monaco-editor');
    if (!isShortcut || isEditors) return;
    event.preventDefault();
    event.stopPropagation();
    openFind();
  }

  return (
    <section ref={section} aria-label="Detail" className={styles.detail} onKeyDownCapture={findOnShortcut}>
      <Tabs
        label="Views of the row"
        tabs={TABS}
        value={tab}
        onChange={setTab}
        aside={
          <Button
            variant="quiet"
            className={styles.findButton}
            aria-label="Find"
            title="Find in this row (Ctrl+F)"
            onClick={openFind}
          >
            <Search size={13} />
          </Button>
        }
      >
        <Findings findings={context.findings} />
        {isFinding ? (
          <Find ref={findBox} row={row} tab={tab} onClose={closeFind}>
            {content}
          </Find>
        ) : (
          content
        )}
      </Tabs>
      <Footer key={row} context={context} payload={payload} />
    </section>
  );
}

const MAX_SHOWN = 50;

export function Findings({ findings }: { findings: Finding[] }): ReactElement | undefined {
  if (findings.length === 0) return undefined;
  return (
    <ul aria-label="Findings of this row" className={styles.findings}>
      {findings
        .toSorted(bySeverity)
        .slice(0, MAX_SHOWN)
        .map((finding, index) => (
          <FindingText key={index} finding={finding} />
        ))}
      {findings.length > MAX_SHOWN && <li>and {findings.length - MAX_SHOWN} more</li>}
    </ul>
  );
}
