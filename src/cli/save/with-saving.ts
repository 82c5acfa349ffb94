import type { Engine } from '../../core/engine/engine';

/** Runs a command, and saves its capture if `--save` names a file. The command says when it has succeeded. */
export const withSaving = async (
  engine: Engine,
  name: string | undefined,
  run: (onSuccess: () => void) => Promise<number>,
): Promise<number> =>
  name === undefined ? run(() => {}) : (await import('./save-capture')).runAndSave(engine, name, run);
