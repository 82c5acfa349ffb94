import { useId, useLayoutEffect, useRef } from 'react';
import { create } from 'zustand';
import { say } from './palette';

/** Something that the user can do from the command palette, and perhaps by a key. */
export interface Action {
  title: string;
  /**
   * Such as `g`, `Shift+J` or `Mod+K`. One without `Mod` or `Alt` is not heard while the user types, and must
   * neither send nor destroy anything.
   */
  keys?: string;
  isDisabled?: boolean;
  run(): unknown;
}

export interface OfferedAction extends Action {
  group: string;
}

type Offers = Record<string, { group: string; actions: () => Action[] }>;

/** By component. Each gives its actions as they are now. */
export const useOffers = create<Offers>(() => ({}));

export const actionsIn = (offers: Offers): OfferedAction[] =>
  Object.values(offers).flatMap((offer) =>
    offer.actions().map((action) => ({ ...action, group: offer.group })),
  );

function withdraw(id: string): void {
  const offers = { ...useOffers.getState() };
  delete offers[id];
  useOffers.setState(offers, true);
}

/** Offers the actions for as long as the component is shown. */
export function useActions(group: string, actions: Action[]): void {
  const id = useId();
  const latest = useRef(actions);
  useLayoutEffect(() => {
    latest.current = actions;
  });
  // An open palette follows what it shows, and not every render.
  const looks = actions.map(({ title, keys, isDisabled }) => `${title} ${keys} ${isDisabled}`).join('\n');
  useLayoutEffect(() => {
    useOffers.setState({ [id]: { group, actions: () => latest.current } });
  }, [id, group, looks]);
  useLayoutEffect(() => () => withdraw(id), [id]);
}

export async function perform(action: Action): Promise<void> {
  try {
    await action.run();
  } catch (error) {
    say((error as Error).message.split('\n', 1)[0]!);
  }
}
