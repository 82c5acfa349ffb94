/** Decides which capture shows the companion's taps. Loaded with the first tap. */
import type { ConnectionView } from '../../core/engine/connections/view';
import { captureSettled } from '../capture-turns';
import { changeCapture } from '../captures';
import { companion, engine, workspace } from '../engine/client';
import { tabStorage } from '../tab-storage';
import { useCompanion } from './companion';

/** The taps are in no capture until the user asks for them. */
const NO_CAPTURE = '';

const listedTaps = (): string[] => useCompanion.getState().taps.map(({ id }) => id);

/** The taps whose rows this tab has put into a capture. */
function tapsIn(capture: string): string[] {
  const [stored, ...taps] = tabStorage.get('tap')?.split(' ') ?? [];
  return stored === capture ? taps : [];
}

async function recordInto(tapCapture: string): Promise<{ caughtUp: Promise<void> }> {
  tabStorage.set('tap', [tapCapture, ...new Set([...tapsIn(tapCapture), ...listedTaps()])].join(' '));
  useCompanion.setState({ tapCapture });
  return { caughtUp: companion.watchTaps() };
}

/** Removing it loses nothing, since the user has added nothing, and the companion still has all of its taps. */
async function isUntouchedCopy(): Promise<boolean> {
  const { id, name } = await workspace.status();
  const [taps, connections] = [tapsIn(id), await engine.connections()];
  return (
    taps.length > 0 &&
    taps.every((tap) => listedTaps().includes(tap)) &&
    !name &&
    connections.every(({ isObserved }) => isObserved) &&
    (await engine.rows({ filter: 'kind:action', limit: 0 })).total === 0
  );
}

/** Opens a new capture for the taps, which replay all that they have seen. */
export async function showTaps(): Promise<{ caughtUp: Promise<void> }> {
  await changeCapture(async () =>
    (await isUntouchedCopy()) ? workspace.remove((await workspace.status()).id) : workspace.startNew(),
  );
  return recordInto((await workspace.status()).id);
}

const isOwnWork = ({ isObserved, phase }: ConnectionView): boolean =>
  !isObserved && phase !== 'closed' && phase !== 'failed';

/** Why the page looks at the taps: it has just paired, with or without work to go on with, or a tap has joined. */
export type Occasion = 'paired' | 'paired for other work' | 'joined';

async function place(occasion: Occasion): Promise<{ caughtUp: Promise<void> } | void> {
  await captureSettled();
  const { id, isFromFile } = await workspace.status();
  const { tapCapture } = useCompanion.getState();
  if (tapCapture === id) return recordInto(id);
  if (tapCapture !== undefined && occasion === 'joined') return;
  const own = (await engine.connections()).filter(isOwnWork);
  const isAtWork = own.some(({ phase }) => phase !== 'recorded');
  // Only taps that are new fit into the user's own work. Others would come twice, or out of order.
  const isNew = occasion === 'joined' && !tapsIn(id).some((tap) => listedTaps().includes(tap));
  if (isAtWork && isNew) return recordInto(id);
  const isInUse = occasion === 'joined' ? isFromFile : own.length > 0 && tapsIn(id).length > 0;
  if (!isAtWork && !isInUse && occasion !== 'paired for other work') return showTaps();
  useCompanion.setState({ tapCapture: NO_CAPTURE });
}

let turn: Promise<unknown> = Promise.resolve();

/** It never takes the user's own work or an opened file off the screen. A banner then offers the taps. */
export function placeTaps(occasion: Occasion): Promise<{ caughtUp: Promise<void> } | void> {
  const placed = turn.then(() => place(occasion));
  turn = placed.catch(() => useCompanion.setState({ tapCapture: NO_CAPTURE }));
  return placed;
}
