import { useEffect, useLayoutEffect, useRef } from 'react';
import { create } from 'zustand';

/** Something that the user can do from the command palette, and perhaps by a key. */
export interface Action {
  title: string;
  /** Such as `g`, `Shift+J` or `Mod+K`. One without `Mod` or `Alt` is not heard while the user types. */
  keys?: string;
  isDisabled?: boolean;
  run(): unknown;
}

/** By group. Each gives its actions as they are now. */
export const useActionGroups = create<Record<string, (() => Action[]) | undefined>>(() => ({}));

/** Offers the actions for as long as the component is shown. */
export function useActions(group: string, actions: Action[]): void {
  const latest = useRef(actions);
  useLayoutEffect(() => {
    latest.current = actions;
  });
  useEffect(() => {
    useActionGroups.setState({ [group]: () => latest.current });
    return () => useActionGroups.setState({ [group]: undefined });
  }, [group]);
}
