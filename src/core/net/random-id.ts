/** crypto.randomUUID is missing on pages served over plain http. */
export const randomId = (): string =>
  '10000000-1000-4000-8000-100000000000'.replace(/[01]/g, () =>
    (crypto.getRandomValues(new Uint8Array(1))[0]! % 16).toString(16),
  );
