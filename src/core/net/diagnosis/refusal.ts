import type { Diagnosis } from '../../capture/records';

/** The diagnosis for a connection that was refused before anything was sent. */
export const refusal = (
  cause: string,
  action = 'Correct it and connect again.',
  title = 'This cannot be sent',
): Diagnosis => ({
  title,
  step: 'Checking the address and the headers; nothing was sent',
  cause,
  action,
});
