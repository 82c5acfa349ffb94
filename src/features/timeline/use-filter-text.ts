import { useEffect, useRef, useState } from 'react';
import type { FilterFault } from '../../core/engine/rows/filter-help';
import { engine } from '../../state/engine/client';
import { holdKeysUntil } from '../../state/rows';
import { useView } from '../../state/view';
import { fallbackFor } from './filter-fallback';

interface FilterText {
  text: string;
  fault: FilterFault | undefined;
  type: (text: string) => void;
}

/** What is in the filter's box. It becomes the filter only if it has no mistake. */
export function useFilterText(): FilterText {
  const [text, setText] = useState(useView.getState().filter);
  const [fault, setFault] = useState<FilterFault>();
  const latest = useRef({ typed: text, applied: text, overrides: 0 });

  // Another view may set the filter too.
  useEffect(
    () =>
      useView.subscribe(({ filter }) => {
        if (filter === latest.current.applied) return;
        latest.current = { typed: filter, applied: filter, overrides: latest.current.overrides + 1 };
        setText(filter);
        setFault(undefined);
      }),
    [],
  );

  async function check(typed: string): Promise<void> {
    const { overrides } = latest.current;
    const found = await engine.filterFault(typed);
    if (latest.current.overrides !== overrides) return;
    if (latest.current.typed === typed) setFault(found);
    const filter = found ? fallbackFor(typed, found.start, latest.current.applied) : typed;
    latest.current.applied = filter;
    useView.setState({ filter });
  }

  function type(typed: string): void {
    latest.current.typed = typed;
    setText(typed);
    holdKeysUntil(check(typed));
  }

  return { text, fault, type };
}
