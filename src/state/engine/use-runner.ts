import { useMutation } from '@tanstack/react-query';
import { useEffect } from 'react';
import { create } from 'zustand';

export interface Runner {
  run: (work: () => Promise<unknown>) => void;
  isRunning: boolean;
  /** Why the last run was refused. */
  error: string | undefined;
}

const useRecoveries = create(() => 0);

/** A connection is back, so a refusal such as “not connected” no longer holds. */
export const forgetRefusals = (): void => useRecoveries.setState((count) => count + 1, true);

/** Runs engine commands for a control, and keeps the reason for a refusal to show beside it. */
export function useRunner(): Runner {
  const { mutate, isPending, error, reset } = useMutation({
    mutationFn: (work: () => Promise<unknown>) => work(),
  });
  useEffect(() => (error ? useRecoveries.subscribe(reset) : undefined), [error, reset]);
  return { run: mutate, isRunning: isPending, error: error?.message };
}
