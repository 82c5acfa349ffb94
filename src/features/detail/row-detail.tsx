import { useState, type ReactElement } from 'react';
import { useUnmuted } from '../../state/muting';
import { usePayload, useRowContext } from '../../state/queries';
import { Pane } from '../../ui/pane';
import { Tabs } from '../../ui/tabs';
import styles from './detail.module.css';
import { Findings } from './findings';
import { Footer } from './footer';
import { HeadersTab, MirroredHeaders } from './headers-tab';
import { JsonTab, RenderedTab } from './payload-tabs';
import { RawTab } from './raw-tab';
import { Story } from './story';
import { TABS } from './tab-names';
import { TimingTab } from './timing-tab';

export function RowDetail({ row }: { row: number }): ReactElement | undefined {
  const [tab, setTab] = useState<(typeof TABS)[number]>('JSON');
  const whole = useRowContext(row);
  const findings = useUnmuted(whole?.findings ?? []);
  const context = whole && { ...whole, findings };
  const payload = usePayload(row);
  if (!context || payload === undefined) return undefined;
  const { exchange } = context;
  if (!exchange) {
    return (
      <Pane title="Detail">
        <Story context={context} />
      </Pane>
    );
  }
  const hasText = payload !== null && payload.text !== '';
  return (
    <section aria-label="Detail" className={styles.detail}>
      <Tabs label="Views of the row" tabs={TABS} value={tab} onChange={setTab}>
        <Findings findings={context.findings} />
        {tab === 'JSON' && <MirroredHeaders context={context} />}
        {(tab === 'JSON' || tab === 'Rendered') && !hasText && <Story context={context} />}
        {tab === 'JSON' && hasText && <JsonTab payload={payload} findings={findings} />}
        {tab === 'Rendered' && hasText && <RenderedTab payload={payload} context={context} />}
        {tab === 'Raw' && <RawTab payload={payload} row={context.row} exchange={exchange} />}
        {tab === 'Headers' && <HeadersTab exchange={exchange} context={context} />}
        {tab === 'Timing' && <TimingTab exchange={exchange} row={context.row} />}
      </Tabs>
      <Footer key={row} context={context} payload={payload} />
    </section>
  );
}
