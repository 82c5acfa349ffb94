/** Where a window on a list begins. It stays within the list, and as full as that allows. */
export const windowOffset = (asked: number | 'tail', limit: number, total: number): number =>
  Math.max(Math.min(asked === 'tail' ? total : asked, total - limit), 0);
