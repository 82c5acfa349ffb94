import { useQuery } from '@tanstack/react-query';
import { ArrowDown, ArrowUp, X } from 'lucide-react';
import { useState, type KeyboardEvent, type ReactElement, type ReactNode, type Ref } from 'react';
import type { PayloadQuery } from '../../core/engine/rows/payload-search';
import { MAX_QUERY_LENGTH } from '../../core/model/filter/escaped-text';
import { engine } from '../../state/engine/client';
import { useCaptureQuery } from '../../state/engine/queries';
import { IconButton } from '../../ui/controls/button';
import { Input } from '../../ui/controls/fields';
import { numberText } from '../../ui/format/units';
import { SCROLLABLE } from '../../ui/keyboard/conventions';
import styles from './detail.module.css';

interface FindProps {
  row: number;
  tab: PayloadQuery['tab'];
  ref: Ref<HTMLInputElement>;
  onClose: () => void;
  /** The tab's own content, which shows until there is a match. */
  children: ReactNode;
}

const reveal = (mark: HTMLElement | null): void => {
  const box = mark?.parentElement;
  if (box) box.scrollTop = mark.offsetTop - box.clientHeight / 2;
};

/** The engine searches the whole payload, of which a tab may show only the start. */
export function Find({ row, tab, ref, onClose, children }: FindProps): ReactElement {
  const [words, setWords] = useState('');
  const search = `${row} ${tab} ${words}`;
  const [steps, setSteps] = useState({ search, index: 0 });
  const index = steps.search === search ? steps.index : 0;
  const query = useCaptureQuery(['found', search, index], () => engine.findInRow({ row, tab, words, index }));
  const { data, isFetching } = useQuery({
    ...query,
    enabled: words !== '',
    staleTime: 0,
    throwOnError: true,
  });
  const found = words === '' ? undefined : data;
  const match = found?.match;
  const step = (by: number): void => setSteps({ search, index: index + by });

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === 'Enter') step(event.shiftKey ? -1 : 1);
    else if (event.key === 'Escape') onClose();
    else return;
    event.preventDefault();
  }

  function status(): string {
    if (words === '') return '';
    // Until the search ends, `found` is still the result for the previous words.
    if (isFetching && index === 0) return 'Searching…';
    return match ? `${numberText(match.position + 1)} of ${numberText(found.total)}` : 'No results';
  }

  return (
    <>
      <search className={styles.find}>
        <Input
          ref={ref}
          aria-label="Find in this row"
          placeholder="Find in the whole payload"
          spellCheck={false}
          maxLength={MAX_QUERY_LENGTH}
          value={words}
          onChange={setWords}
          onKeyDown={onKeyDown}
        />
        <span aria-live="polite">{status()}</span>
        <IconButton
          icon={ArrowUp}

          label="Previous match"
          data-repeatable
          title="Previous match (Shift+Enter)"
          onClick={() => step(-1)}
        />
        <IconButton
          icon={ArrowDown}

          label="Next match"
          data-repeatable
          title="Next match (Enter)"
          onClick={() => step(1)}
        />
        <IconButton icon={X} label="Close find" title="Close (Escape)" onClick={onClose} />
      </search>
      {match ? (
        <>
          <p className={styles.remark}>{match.source}, around the match</p>
          <pre className={styles.match} {...SCROLLABLE}>
            {match.before}
            <mark key={`${search} ${match.position} ${match.before.length}`} ref={reveal}>
              {match.text}
            </mark>
            {match.after}
          </pre>
        </>
      ) : (
        children
      )}
    </>
  );
}
