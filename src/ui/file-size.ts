import { byteSize } from '../core/model/phrases';

/** Of the bytes that the text stands for. Its padding stands for none. */
export const fileSize = (base64: string): string =>
  byteSize(Math.floor(base64.length * 0.75) - (base64.endsWith('==') ? 2 : base64.endsWith('=') ? 1 : 0));
