import { byteSize } from '../../core/model/phrases';

const FORMAT = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

export const dateTimeText = (time: number): string =>
  Number.isNaN(new Date(time).getTime()) ? '' : FORMAT.format(time);

/** A time within a capture, as every view writes it. */
export const secondsText = (milliseconds: number): string => (milliseconds / 1000).toFixed(3);

/** The size of the bytes that base64 text encodes. */
export const fileSize = (base64: string): string =>
  byteSize(Math.floor(base64.length * 0.75) - (base64.endsWith('==') ? 2 : base64.endsWith('=') ? 1 : 0));

export const numberText = (value: number): string => value.toLocaleString('en-US');
