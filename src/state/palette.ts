import { create } from 'zustand';

/** The palette with everything in it, the palette with only the catalog, or the list of shortcuts. */
export type Overlay = 'commands' | 'catalog' | 'keys';

export const useOverlay = create<Overlay | undefined>(() => undefined);

export const showOverlay = (overlay: Overlay | undefined): void => useOverlay.setState(overlay);
