import { useRef, useState, type ReactElement } from 'react';
import type { SequenceWindow } from '../../core/engine/overviews/sequence';
import { counted, joined } from '../../core/model/phrases';
import { engine } from '../../state/engine/client';
import { useEngine, useSelectedPlace } from '../../state/engine/queries';
import { LIVE } from '../../state/engine/query-client';
import { useView } from '../../state/view';
import { CommandButton } from '../../ui/commands/command-button';
import { useCommandHandlers } from '../../ui/commands/registry';
import { ChoiceBar } from '../../ui/controls/choice-bar';
import { useCopyFeedback } from '../../ui/controls/copy-button';
import { copyText } from '../../ui/files-and-clipboard';
import { numberText } from '../../ui/format/units';
import { Hint } from '../../ui/layout/pane';
import { useListWindow } from '../../ui/layout/use-list-window';
import { ARROW_HEIGHT } from './arrow';
import { Diagram } from './diagram';
import styles from './sequence.module.css';

type Scope = 'filter' | 'selection';

/** A filter that no row can match. */
const NOTHING = 'kind:request -kind:request';

function remarkOn({ total, rows, omitted, copyLimit, isReading }: SequenceWindow): string {
  return joined(
    counted(rows, 'row') + (isReading ? '…' : ''),
    omitted > 0 && `the last ${numberText(omitted)} are not drawn: narrow the filter`,
    total > copyLimit && `Mermaid gets the first ${copyLimit} arrows`,
  );
}

/** The Sequence tab: a sequence diagram of the filtered rows, or of the selected operation and all that it caused. */
export function Sequence(): ReactElement {
  const filter = useView((view) => view.filter);
  const place = useSelectedPlace();
  const selected = place?.operation;
  // It does not follow the selection by itself, or picking an arrow would redraw the diagram under the pointer.
  const [choice, setChoice] = useState<{ scope: Scope; filter: string }>(() => ({
    scope: !filter && selected ? 'selection' : 'filter',
    filter,
  }));
  const scope = choice.filter === filter ? choice.scope : 'filter';
  const choose = (next: Scope): void => setChoice({ scope: next, filter });
  const root = scope === 'selection' ? selected?.id : undefined;
  // A click on one of the arrows selects a call of the same family, which then stays whole.
  const [head, setHead] = useState(root);
  const family = useEngine([LIVE, 'family', head], async () => (head ? engine.familyOf(head) : [])) ?? [];
  if (root !== head && !(root && family[0] === head && family.includes(root))) setHead(root);
  const drawn = family[0] === head ? family : [head];
  const source = scope === 'filter' ? filter : head ? `task:${drawn.join()}` : NOTHING;

  const scroller = useRef<HTMLDivElement>(null);
  const list = useListWindow(scroller, { itemHeight: ARROW_HEIGHT, margin: 10, followsEnd: true });
  const offset = list.isFollowing ? 'tail' : list.offset;
  const window = useEngine(
    [LIVE, 'sequence', source, offset, list.limit],
    () => engine.sequence(source, offset, list.limit),
    ({ isReading }) => isReading,
  );
  const total = window?.total ?? 0;
  list.setTotal(total);

  const { feedback, track } = useCopyFeedback();
  useCommandHandlers({
    // While the arrows are still loading, their number is not known, and the engine has the text all the same.
    'sequence.copy': {
      isDisabled: window?.total === 0 && !window.isReading,
      run: () => track(() => copyText(engine.mermaid(source))),
    },
    'sequence.drawSelection': { run: () => choose('selection') },
    'sequence.drawFiltered': { run: () => choose('filter') },
  });

  return (
    <section aria-label="Sequence" className={styles.sequence}>
      <ChoiceBar
        label="What to draw"
        choices={[
          {
            label: filter ? 'Filtered' : 'Everything',
            command: 'sequence.drawFiltered',
            isChosen: scope === 'filter',
          },
          { label: 'Selection', command: 'sequence.drawSelection', isChosen: scope === 'selection' },
        ]}
        remark={
          window && total > 0
            ? joined(
                head && (drawn.length > 1 ? counted(drawn.length, 'call') : selected?.title),
                remarkOn(window),
              )
            : ''
        }
      >
        {total > 0 && (
          <CommandButton command="sequence.copy" variant="quiet">
            {feedback ?? 'Copy as Mermaid'}
          </CommandButton>
        )}
      </ChoiceBar>
      {window && total === 0 && (
        <Hint>
          {window.isReading
            ? 'Searching…'
            : scope === 'selection'
              ? 'Select a lane, a card or one of a call’s rows, and that call is drawn here.'
              : 'No row matches. Loosen or clear the filter.'}
        </Hint>
      )}
      <Diagram
        scroller={scroller}
        list={list}
        source={source}
        window={window}
        operation={scope === 'filter' || drawn.length > 1 ? selected?.id : undefined}
      />
    </section>
  );
}
