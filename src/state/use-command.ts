import { useMutation } from '@tanstack/react-query';

export interface Command {
  run: (command: () => Promise<unknown>) => void;
  isRunning: boolean;
  /** Why the last run was refused. */
  error: string | undefined;
}

/** Runs engine commands for a control, and keeps the reason for a refusal to show beside it. */
export function useCommand(): Command {
  const { mutate, isPending, error } = useMutation({
    mutationFn: (command: () => Promise<unknown>) => command(),
  });
  return { run: mutate, isRunning: isPending, error: error?.message };
}
