import { useMemo } from 'react';
import { create } from 'zustand';
import type { HeadView } from '../core/engine/rows/head-view';
import type { LineView, ListOptions, RowWindow } from '../core/engine/rows/index';
import type { Layout, Place } from '../core/model/rows/row-outline';
import { useWorkspace } from './captures';
import { engine } from './engine/client';
import { useEngine } from './engine/queries';
import { LIVE, ROWS } from './engine/query-client';
import { revealRow, useView } from './view';

interface RowLayout extends Layout {
  /** The user has interrupted the filter's search. */
  isStopped: boolean;
  /** Where the keys are, while that is on a head. Its row is then the selected one. */
  cursor: Place | undefined;
  /** A row that was asked for, and that the filter leaves out. */
  unlisted: number | undefined;
}

const FRESH = { closedGroups: [], openFolds: [], isStopped: false, cursor: undefined, unlisted: undefined };

export const useRowLayout = create<RowLayout>(() => ({ isGrouped: false, isFolded: false, ...FRESH }));

useWorkspace.subscribe((now, before) => now.generation !== before.generation && useRowLayout.setState(FRESH));
useView.subscribe((now, before) => {
  if (now.filter !== before.filter) useRowLayout.setState({ isStopped: false, unlisted: undefined });
  if (now.selectedRow !== before.selectedRow || now.revealed !== before.revealed)
    useRowLayout.setState({ cursor: undefined, unlisted: undefined });
});

/** A row that was found with a filter is shown among its neighbours once that is cleared. */
let foundRow: number | undefined;
useView.subscribe(({ filter, selectedRow }, before) => {
  if (filter !== '' && selectedRow !== before.selectedRow) foundRow = selectedRow;
  if (filter !== '' || foundRow === undefined) return;
  const row = foundRow;
  foundRow = undefined;
  if (row === selectedRow) revealRow(row);
});

const optionsOf = ({ cursor: _cursor, unlisted: _unlisted, ...options }: RowLayout): ListOptions => options;
const listOptions = (): ListOptions => optionsOf(useRowLayout.getState());

/** After a change of filter, the window is of the earlier `filter` until the next one is there. */
export function useRowWindow(
  offset: number | 'tail',
  limit: number,
): (RowWindow & { filter: string }) | undefined {
  const filter = useView((view) => view.filter);
  const layout = useRowLayout();
  const options = useMemo(() => optionsOf(layout), [layout]);
  return useEngine([LIVE, ROWS, filter, offset, limit, options], async () => ({
    ...(await engine.rowWindow(filter, offset, limit, options)),
    filter,
  }));
}

export const placeOf = ({ row, head }: LineView): Place => ({ row, head: head?.type });

/** The line of a place, or of the first after it that the filter lists. */
export const positionOf = async (place: Place): Promise<number> =>
  (await engine.locate(useView.getState().filter, place, listOptions())).position;

function selectedPlace(): Place | undefined {
  const row = useView.getState().selectedRow;
  return useRowLayout.getState().cursor ?? (row === undefined ? undefined : { row });
}

export function selectPlace(place: Place, isRevealed = false): void {
  if (isRevealed) revealRow(place.row);
  else useView.setState({ selectedRow: place.row });
  useRowLayout.setState({ cursor: place.head && place });
}

export function setOpen(id: HeadView['id'], isOpen: boolean): void {
  useRowLayout.setState(({ openFolds, closedGroups }) =>
    typeof id === 'number'
      ? { openFolds: [...openFolds.filter((fold) => fold !== id), ...(isOpen ? [id] : [])] }
      : { closedGroups: [...closedGroups.filter((group) => group !== id), ...(isOpen ? [] : [id])] },
  );
}

/** Opens whatever hides the selected row. Resolves to its line, unless the selection has moved on meanwhile. */
export async function uncoverSelection(): Promise<number | undefined> {
  const [{ filter, revealed }, place] = [useView.getState(), selectedPlace()];
  if (!place) return undefined;
  const { position, isListed, group, fold } = await engine.locate(filter, place, listOptions());
  if (useView.getState().revealed !== revealed) return undefined;
  const { closedGroups, openFolds } = useRowLayout.getState();
  const isInClosedGroup = place.head !== 'group' && group !== undefined && closedGroups.includes(group);
  const isInClosedFold = !place.head && fold !== undefined && !openFolds.includes(fold);
  // Or the list would run on to the end of what is opened.
  if (isInClosedGroup || isInClosedFold) useView.setState({ isFollowing: false });
  if (isInClosedGroup) setOpen(group, true);
  if (isInClosedFold) setOpen(fold, true);
  if (isInClosedGroup || isInClosedFold) return uncoverSelection();
  if (isListed) return position;
  useRowLayout.setState({ unlisted: place.row });
  return undefined;
}

let moving: Promise<unknown> = Promise.resolve();

/** Each key starts from where the one before it led, however quickly they come. */
function inTurn(move: (place: Place | undefined, filter: string) => Promise<unknown>): Promise<unknown> {
  const moved = moving.then(() => move(selectedPlace(), useView.getState().filter));
  moving = moved.catch(() => {});
  return moved;
}

/** Keys that follow the typing of a filter mean its rows. */
export function holdKeysUntil(filtered: Promise<void>): void {
  moving = Promise.all([moving, filtered.catch(reportError)]);
}

async function lastPlace(filter: string): Promise<Place | undefined> {
  return (await engine.rowWindow(filter, 'tail', 1, listOptions())).rows.map(placeOf).at(-1);
}

/** With nothing selected, it starts from `fallback`, or from the last line while none is shown. */
export const moveSelection = (lines: number, fallback: Place | undefined): Promise<unknown> =>
  inTurn(async (place, filter) => {
    const from = place ?? fallback ?? (await lastPlace(filter));
    const to = from && (await engine.step(filter, from, lines, listOptions()));
    if (to) selectPlace(to, true);
  });

export const jumpToPartner = (row?: number): Promise<unknown> =>
  inTurn(async (place) => {
    const from = row ?? place?.row;
    const partner = from === undefined ? undefined : await engine.partnerOf(from);
    if (partner !== undefined) revealRow(partner);
  });

/** Of the head that is selected, or else the nearest one above the selected row. Toggles unless told which. */
export const openOrClose = (isWanted?: boolean): Promise<unknown> =>
  inTurn(async (place, filter) => {
    if (!place) return;
    const { group, fold } = await engine.locate(filter, place, listOptions());
    const { openFolds, closedGroups } = useRowLayout.getState();
    const isFoldOpen = fold !== undefined && openFolds.includes(fold);
    const isFold = fold !== undefined && place.head !== 'group' && (isFoldOpen || isWanted !== false);
    const id = isFold ? fold : group;
    if (id === undefined) return;
    const isOpen = isWanted ?? (isFold ? !isFoldOpen : closedGroups.includes(group!));
    setOpen(id, isOpen);
    if (!isOpen) await selectHeadOver({ row: place.row, head: isFold ? 'fold' : 'group' }, filter);
    else useView.setState({ isFollowing: false });
  });

async function selectHeadOver(place: Place, filter: string, isRevealed = true): Promise<void> {
  const shown = await engine.step(filter, place, 0, listOptions());
  if (shown) selectPlace(shown, isRevealed);
}

/** The selection moves to the head that now hides it, if any, and a paused list keeps it in view. */
export function rearrange(change: Partial<Layout>): Promise<unknown> {
  useRowLayout.setState({ ...change, cursor: undefined });
  return inTurn(async (place, filter) => {
    if (place && (await engine.locate(filter, place, listOptions())).isListed)
      await selectHeadOver(place, filter, !useView.getState().isFollowing);
  });
}
