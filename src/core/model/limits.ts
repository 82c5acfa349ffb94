import { byteSize, counted } from './phrases';

/** Each is far above real use. docs/performance.md says what happens past it. */
export const LIMITS = { frameBytes: 128e6, captureBytes: 2e9, rows: 10_000_000 };

export const frameLimitText = (): string =>
  `A frame is over ${byteSize(LIMITS.frameBytes)}, so it and what follows it are not read.`;

export const capacityText = (): string =>
  `A capture holds at most ${byteSize(LIMITS.captureBytes)} and ${counted(LIMITS.rows, 'row')}, and this one is full.`;
