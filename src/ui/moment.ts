const FORMAT = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

export const momentText = (time: number): string =>
  Number.isNaN(new Date(time).getTime()) ? '' : FORMAT.format(time);
