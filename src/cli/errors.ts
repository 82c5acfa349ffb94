/** A file or a socket error without its code and its system call. */
export const plainReason = (error: unknown): string =>
  (error instanceof Error ? error.message : String(error)).replace(/^E[A-Z]+: ([^,]+),.*/s, '$1');
