/** Drops Node's code and system call from a message: "ENOENT: no such file, open 'x'" becomes "no such file". */
export const plainReason = (error: unknown): string =>
  (error instanceof Error ? error.message : String(error)).replace(/^E[A-Z]+: ([^,]+),.*/s, '$1');
