/** What a `TapInterceptor` needs of whatever carries the traffic: sockets, pipes, or `fetch` in a page. */
import type { Header, RequestRecord } from '../capture/records';
import type { Intervention, MessageDirection } from './api';

/** One HTTP request with its response, a WebSocket, or a process's stdio. */
export interface Wire {
  /** The number by which a page names it in a cancel. */
  id: number;
  request: Pick<RequestRecord, 'method' | 'url' | 'headers' | 'channel'>;
  /** Its frames are gRPC's messages, as ProtoJSON. */
  isGrpc?: boolean;
  report(intervention: Intervention): void;
  note(title: string, text: string): void;
  /**
   * Sends a message of the tap's own. Over HTTP, `out` takes another request with the client's headers, whose
   * response is discarded: a POST to `url`, or without one, a repeat of this request once it has been answered.
   */
  send(
    dir: MessageDirection,
    text: string,
    intervention: string,
    url?: string,
    headers?: Verdict['headers'],
  ): void;
  /** Over HTTP: gives the client this as the last of its response, and closes the request to the server. */
  finish(text: string, intervention: string): void;
  /** Breaks the connection, once what was passed on before has gone out. */
  cut(intervention: string): void;
  /** For a wire that cannot carry any text. Throws a `UsageError` that says why it cannot carry this one. */
  requireSendable?(dir: MessageDirection, text: string, isError: boolean): void;
}

export interface Gaps {
  /** Acts as soon as no frame is half sent. `wasUnread` says that it waited for one that was too large to read. */
  atGap(act: (wasUnread: boolean) => void): void;
}

export interface OwnResponse {
  status: number;
  headers: Header[];
  body: string;
}

export interface Answer {
  /** The answer, and whatever must follow it on a channel. */
  texts: string[];
  /** Its status as an HTTP response. */
  status: number;
  /** As an HTTP response, it is an event stream. */
  isStream: boolean;
  event?: string | undefined;
}

/** What becomes of a frame. */
export interface Verdict {
  /** The latest intervention in it. */
  intervention: string;
  /** The frames to pass on in its place. Its own text stands for its own bytes. */
  texts: string[];
  /** The name of the SSE event that carries them, if that changes. */
  event?: string | undefined;
  /** What the client gets in place of the server's HTTP response. A body with neither this nor texts gets no answer. */
  response?: OwnResponse | undefined;
  /** What `response` or `texts` were made from, for a wire that has another form for it. */
  answer?: Answer | undefined;
  /** The headers of the request that change with its body. `undefined` removes one. */
  headers?: Map<string, string | undefined> | undefined;
}
