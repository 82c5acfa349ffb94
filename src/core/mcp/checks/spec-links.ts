import { MODERN_REVISION } from '../revisions';

/** `page` is as it is named in that revision, with its anchor. */
export const specLink = (page: string, revision: string = MODERN_REVISION): string =>
  `https://modelcontextprotocol.io/specification/${revision}/${page}`;
