import { useState } from 'react';

type SetDraft<Draft> = (draft: Draft | undefined, value: string | undefined) => void;

/**
 * What the user has entered that the value cannot hold, such as its spacing or the variant that was picked.
 * A draft is set together with the value it goes with, and ends when anything else changes that value.
 */
export function useFieldDraft<Draft>(value: string | undefined): [Draft | undefined, SetDraft<Draft>] {
  const [state, setState] = useState<{ draft?: Draft; value: string | undefined }>({ value });
  if (state.draft !== undefined && state.value !== value) setState({ value });
  return [state.value === value ? state.draft : undefined, (draft, value) => setState({ draft, value })];
}
