const FORMAT = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

export const momentText = (time: number): string =>
  Number.isNaN(new Date(time).getTime()) ? '' : FORMAT.format(time);

/** A time within a capture, as every view writes it. */
export const secondsText = (milliseconds: number): string => (milliseconds / 1000).toFixed(3);
