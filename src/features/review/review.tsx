import { useQuery } from '@tanstack/react-query';
import { useMemo, type ReactElement } from 'react';
import { counted, joined } from '../../core/model/phrases';
import { caveatsOf, TOKENIZER } from '../../core/model/review/phrases';
import { useScratch } from '../../state/drafts/drafts';
import { useMuted } from '../../state/drafts/muting';
import { engine } from '../../state/engine/client';
import { useCaptureQuery, useConnections, useEngine, useFindings } from '../../state/engine/queries';
import { useCommandHandlers } from '../../ui/commands/registry';
import { ChoiceBar } from '../../ui/controls/choice-bar';
import { Hint } from '../../ui/layout/pane';
import { catalogLines, resultLines } from './lines';
import styles from './review.module.css';
import { Table } from './table';

type Subject = 'catalog' | 'results';

const RECOUNT_MS = 1000;

/** The Review tab: how many tokens each tool and each result takes, and the findings about each tool. */
export function Review(): ReactElement {
  const [subject, setSubject] = useScratch<Subject>('review of', 'catalog');
  useCommandHandlers({
    'review.catalog': { run: () => setSubject('catalog') },
    'review.results': { run: () => setSubject('results') },
  });
  return (
    <section aria-label="Review" className={styles.review}>
      <ChoiceBar
        label="Review of"
        choices={[
          { label: 'Catalog', command: 'review.catalog', isChosen: subject === 'catalog' },
          { label: 'Results', command: 'review.results', isChosen: subject === 'results' },
        ]}
        remark={`Estimated with OpenAI’s ${TOKENIZER} tokenizer. Other models count differently.`}
      />
      {subject === 'catalog' ? <Catalogs /> : <Results />}
    </section>
  );
}

// Neither query is live, since the cards would wait for it.

function Catalogs(): ReactElement {
  const versions = useConnections().map(({ catalogVersion }) => catalogVersion);
  const findings = useFindings().tallies.reduce((sum, { count }) => sum + count, 0);
  const catalogs = useEngine(['catalog tokens', versions, findings], () => engine.catalogTokens());
  const muted = useMuted().join();
  const lines = useMemo(() => catalogLines(catalogs ?? [], muted.split(',')), [catalogs, muted]);
  if (!catalogs) return <Hint>Counting…</Hint>;
  if (lines.length === 0) return <Hint>No server has listed a tool or a skill yet.</Hint>;

  const kinds = catalogs.flatMap(({ entries }) => entries.map(({ kind }) => kind));
  const amounts = ['tool', 'skill'].map(
    (kind) => kinds.includes(kind) && counted(kinds.filter((other) => other === kind).length, kind),
  );
  const remark = joined(...amounts, catalogs.some(({ isWhole }) => !isWhole) && 'not all were listed');
  return <Table label="Catalog" lines={lines} remark={remark} isDetailed />;
}

function Results(): ReactElement {
  const { data: results } = useQuery({
    ...useCaptureQuery(['result tokens'], () => engine.resultTokens()),
    throwOnError: true,
    refetchInterval: RECOUNT_MS,
  });
  const lines = useMemo(() => resultLines(results ?? []), [results]);
  if (!results) return <Hint>Counting…</Hint>;
  if (lines.length === 0) return <Hint>Send a call, and its result is counted here.</Hint>;
  const files = results.reduce((sum, result) => sum + result.files, 0);
  const caveats = caveatsOf({ files, isSampled: results.some(({ isSampled }) => isSampled) });
  return (
    <Table
      label="Results"
      lines={lines}
      remark={joined(lines.length > 1 && `the latest ${counted(lines.length, 'result')}`, caveats)}
    />
  );
}
