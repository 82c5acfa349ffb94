import { Download } from 'lucide-react';
import { useDeferredValue, type ReactElement } from 'react';
import type { MaskMore } from '../../core/capture/masking/secrets';
import type { ExportFormat } from '../../core/engine/exporting';
import { counted } from '../../core/model/phrases';
import { useWorkspace } from '../../state/captures';
import { useScratch } from '../../state/drafts';
import { workspace } from '../../state/engine';
import { useEngineOrProblem, useTotals } from '../../state/queries';
import { useCommand } from '../../state/use-command';
import { useView } from '../../state/view';
import { Button } from '../../ui/button';
import { download } from '../../ui/download';
import { Facts } from '../../ui/facts';
import { Checkbox, CodeArea, Labelled, Remark, Select } from '../../ui/labelled';
import { Problem } from '../../ui/pane';
import { Popover } from '../../ui/popover';
import { SCROLLABLE } from '../../ui/scrollable';
import styles from './captures.module.css';

const FORMATS: [ExportFormat, string][] = [
  ['wirelens', 'Wirelens capture: opens again as it is'],
  ['har', 'HAR 1.2: for other network tools'],
  ['otlp', 'OTLP JSON: a span for each operation'],
];
const EXTENSIONS: Record<ExportFormat, string> = { wirelens: 'wirelens', har: 'har', otlp: 'otlp.json' };
const BLANK = { format: 'wirelens' as ExportFormat, gzip: false, isFiltered: false, keys: '', values: '' };
const MAX_LISTED = 200;

const linesOf = (text: string): string[] =>
  text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);

export function ExportPopover(): ReactElement {
  const isEmpty = !useTotals()?.rows;
  return (
    <Popover
      label="Export"
      align="end"
      trigger={
        <Button disabled={isEmpty}>
          <Download size={13} />
          Export
        </Button>
      }
    >
      <ExportForm />
    </Popover>
  );
}

function ExportForm(): ReactElement {
  const [form, setForm] = useScratch<typeof BLANK>('export', BLANK);
  const edit = (changes: Partial<typeof BLANK>): void => setForm({ ...form, ...changes });
  const filter = useView((view) => view.filter);
  const name = useWorkspace((status) => status.name);
  const { run, error, isRunning } = useCommand();
  const { format, gzip, isFiltered } = form;
  const mask = { keys: linesOf(form.keys), values: linesOf(form.values) };

  async function save(): Promise<void> {
    const file = await workspace.save({ format, gzip, mask, filter: isFiltered ? filter : '' });
    const stem =
      name?.replace(/(\.(wirelens|har|jsonl?|txt|gz))+$/, '') ||
      `capture-${new Date().toISOString().slice(0, 16).replace(':', '')}`;
    download(file, `${stem}.${EXTENSIONS[format]}${gzip ? '.gz' : ''}`);
  }

  return (
    <>
      <Labelled label="Format">
        <Select options={FORMATS} value={format} onChange={(next) => edit({ format: next })} />
      </Labelled>
      <div className={styles.buttons}>
        <Checkbox label="Gzip" value={gzip} onChange={(next) => edit({ gzip: next })} />
        {filter && (
          <Checkbox
            label="Only the filtered rows, with their requests"
            value={isFiltered}
            onChange={(next) => edit({ isFiltered: next })}
          />
        )}
      </div>
      <MaskedList mask={mask} />
      <div className={styles.columns}>
        <Labelled label="Also mask these keys">
          <CodeArea placeholder="email" value={form.keys} onChange={(keys) => edit({ keys })} />
        </Labelled>
        <Labelled label="Also mask these values">
          <CodeArea placeholder="one a line" value={form.values} onChange={(values) => edit({ values })} />
        </Labelled>
      </div>
      <Problem>{error}</Problem>
      <div className={styles.buttons}>
        <Button variant="primary" disabled={isRunning} onClick={() => run(save)}>
          {isRunning ? 'Writing…' : 'Download'}
        </Button>
      </div>
    </>
  );
}

function MaskedList({ mask }: { mask: MaskMore }): ReactElement {
  const asked = useDeferredValue(JSON.stringify(mask));
  const { data: masked, problem } = useEngineOrProblem(['masked', asked], () =>
    workspace.masked(JSON.parse(asked) as MaskMore),
  );
  return (
    <section aria-label="Masked" className={styles.masked} {...SCROLLABLE}>
      <Problem>{problem}</Problem>
      {!masked && !problem && <Remark>Looking for secrets…</Remark>}
      {masked && (
        <Remark>
          {masked.length > 0 ? 'These are masked' : 'No secret was found'}. Anything else in a payload goes
          out as it is.
        </Remark>
      )}
      <Facts
        facts={(masked ?? [])
          .slice(0, MAX_LISTED)
          .map(({ standIn, name, count }) => [standIn, `${name}, ${counted(count, 'time')}`])}
      />
      {masked && masked.length > MAX_LISTED && <Remark>and {masked.length - MAX_LISTED} more</Remark>}
    </section>
  );
}
