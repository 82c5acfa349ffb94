/** A server's text must not move the cursor, retitle the window or reorder what is shown. */
const CONTROLS = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu;

/** Spelled as in JSON, so that JSON text keeps its meaning. */
export const inert = (text: string): string =>
  text.replace(CONTROLS, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);

export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

/** Diagnostics and progress, on stderr. */
export function tell(text: string): void {
  process.stderr.write(`${inert(text)}\n`);
}

/** A file or a socket error without its code and its system call. */
export const plainReason = (error: unknown): string =>
  (error instanceof Error ? error.message : String(error)).replace(/^E[A-Z]+: ([^,]+),.*/s, '$1');
