import type { Diagnosis } from '../../capture/records';

/** The diagnosis of an attempt to connect that never reached the network. */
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
