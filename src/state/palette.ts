import { create } from 'zustand';

export type Overlay = 'commands' | 'catalog' | 'keys';

export const usePalette = create<{
  overlay: Overlay | undefined;
  /** What came of the last action, where nothing else on the screen would say. */
  remark: { text: string } | undefined;
}>(() => ({ overlay: undefined, remark: undefined }));

export const showOverlay = (overlay: Overlay | undefined): void => usePalette.setState({ overlay });

export const say = (text: string): void => usePalette.setState({ remark: { text } });
