/** One vocabulary for MCP calls, MCP tasks and A2A tasks. */
export const STATES = [
  'submitted',
  'working',
  'input-required',
  'auth-required',
  'completed',
  'failed',
  'canceled',
  'rejected',
  'unknown',
] as const;

export type State = (typeof STATES)[number];

export const isWaiting = (state: State): boolean => state === 'input-required' || state === 'auth-required';

export const isActive = (state: State): boolean => state === 'submitted' || state === 'working';

export const isUnfinished = (state: State): boolean => isActive(state) || isWaiting(state);

export const isFinal = (state: State): boolean =>
  state === 'completed' || state === 'failed' || state === 'canceled' || state === 'rejected';

export const isFailure = (state: State | undefined): boolean => state === 'failed' || state === 'rejected';

/** Reads any dialect's spelling: `TASK_STATE_INPUT_REQUIRED`, `input_required`, `cancelled`. */
export function stateFromWire(word: string | undefined): State {
  const plain = word?.toLowerCase().replace('task_state_', '').replace('_', '-').replace('lled', 'led');
  return STATES.find((state) => state === plain) ?? 'unknown';
}
