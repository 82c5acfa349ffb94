import type { CSSProperties } from 'react';
import type { Outcome } from '../../core/model/operations/action';
import type { State } from '../../core/model/operations/states';

type Colour = 'muted' | 'blue' | 'green' | 'amber' | 'red' | 'violet';

const COLOURS: Record<State | Outcome, Colour> = {
  submitted: 'muted',
  working: 'blue',
  'input-required': 'amber',
  'auth-required': 'amber',
  completed: 'green',
  failed: 'red',
  canceled: 'violet',
  rejected: 'red',
  unknown: 'muted',
  requested: 'muted',
  delivered: 'green',
  confirmed: 'green',
  refused: 'red',
  ignored: 'amber',
};

const SERIES_COLOURS = 6;

/** Sets `--tone` for an element's styles to use. */
export const toneOf = (word: State | Outcome): CSSProperties =>
  ({ '--tone': `var(--${COLOURS[word]})` }) as CSSProperties;

export const seriesColour = (ordinal: number): string => `var(--series-${ordinal % SERIES_COLOURS})`;
