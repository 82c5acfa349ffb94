import type {
  ChunkRecord,
  CloseRecord,
  NoteRecord,
  RequestRecord,
  ResponseRecord,
} from '../../capture/records';
import { encodePooled, fromBase64, NO_BYTES } from '../../framing/bytes';
import type { HarContent, HarMessage, RequestFields } from './schema';

type Unnumbered<T> = Omit<T, 'exchange'>;

/** One thing that happened after a flow's request: the response's head, a chunk, a message or the close. */
export interface Step {
  time: number;
  /** Breaks a tie in time. Only a HAR that Wirelens wrote has it. */
  order: number;
  what:
    | Unnumbered<ResponseRecord>
    | Unnumbered<ChunkRecord>
    | Unnumbered<CloseRecord>
    | NoteRecord
    | (RequestFields & { type: 'send' });
  bytes: Uint8Array;
  /** The data of an SSE event that has no time in the file. `placeEvents` estimates one from it. */
  untimed: string | undefined;
  /** It is set when the steps of all flows are merged. */
  flow: Flow | undefined;
}

/** One entry of a HAR: a request and all that followed it, in the capture's terms. */
export interface Flow {
  time: number;
  order?: number;
  request: RequestFields & Pick<RequestRecord, 'method' | 'url' | 'headers'>;
  body: Uint8Array;
  head?: Pick<ResponseRecord, 'status' | 'headers'>;
  steps: Step[];
  lacksBody?: boolean;
  /** The file holds only the start of a body. */
  isCut?: boolean;
  /** The address of the connection that it belongs to. */
  address?: string;
  carrier?: Flow;
  follows?: Flow;
  /** The id that its request was given. */
  id?: number;
}

export const CHUNK = { type: 'chunk' } as const;

export const stepAt = (time: number, what: Step['what'], bytes: Uint8Array = NO_BYTES, order = 0): Step => ({
  time,
  order,
  what,
  bytes,
  untimed: undefined,
  flow: undefined,
});

/** Returns undefined if the HAR does not hold the body. */
export function bytesOf({ text, encoding }: HarContent): Uint8Array | undefined {
  if (text === undefined) return undefined;
  return (encoding === 'base64' && fromBase64(text)) || encodePooled(text);
}

export function messageStep(message: HarMessage, time: number): Step {
  const {
    type,
    opcode,
    data,
    _isStderr: isStderr,
    _headers: headers,
    _intervention: intervention,
    _request,
  } = message;
  const bytes = bytesOf({ text: data, encoding: opcode === 2 ? 'base64' : undefined });
  return stepAt(
    time,
    type === 'send' ? { ..._request, type } : { type: 'chunk', isStderr, headers, intervention },
    bytes,
  );
}
