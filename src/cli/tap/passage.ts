import type { IncomingMessage } from 'node:http';
import { mergeHeaders } from '../../core/capture/headers';
import type { Header } from '../../core/capture/records';
import { asHttp } from '../../core/net/address';
import { headersOf } from '../network/http';
import type { SeenRequest, TapLog } from './log';

/** Where tapped traffic goes, and where it is written down. */
export interface Passage {
  server: URL;
  /** Given with --header. */
  headers: Header[];
  log: TapLog;
}

/** These describe one hop, and each hop sets its own. */
const HOP_HEADERS =
  /^(host|connection|keep-alive|proxy-connection|te|trailer|transfer-encoding|upgrade|http2-settings|expect|sec-websocket-(key|version|extensions|accept))$/i;

export const endToEnd = (headers: Header[]): Header[] => headers.filter(([name]) => !HOP_HEADERS.test(name));

/** The client's request, for the server. Whatever its target says, it goes to the one origin. */
export function forwarded(request: IncomingMessage, { server, headers }: Passage): SeenRequest {
  const path = request.url!.replace(/^\w+:\/\/[^/]*/, '').replace(/^(?!\/)/, '/');
  return {
    method: request.method!,
    url: asHttp(server).origin + path,
    headers: mergeHeaders(endToEnd(headersOf(request)), headers),
  };
}
