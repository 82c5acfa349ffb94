/** Resolves to whether the work ended in time. It goes on either way. */
export function endsWithin(milliseconds: number, work: Promise<unknown>): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, milliseconds, false);
    const end = (): void => (clearTimeout(timer), resolve(true));
    work.then(end, end);
  });
}
