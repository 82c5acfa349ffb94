import { useMutation } from '@tanstack/react-query';
import { useEffect } from 'react';
import { create } from 'zustand';

export interface Runner {
  run: (work: () => Promise<unknown>) => void;
  isRunning: boolean;
  /** Why the last run failed. */
  error: string | undefined;
}

const useRecoveries = create(() => 0);

/**
 * Clears every runner's error. Call it when a connection is back, since an error such as “not connected” no longer
 * holds.
 */
export const clearRunnerErrors = (): void => useRecoveries.setState((count) => count + 1, true);

/** Runs a control's asynchronous work, and keeps its error to show beside the control. */
export function useRunner(): Runner {
  const { mutate, isPending, error, reset } = useMutation({
    mutationFn: (work: () => Promise<unknown>) => work(),
  });
  useEffect(() => (error ? useRecoveries.subscribe(reset) : undefined), [error, reset]);
  return { run: mutate, isRunning: isPending, error: error?.message };
}
