/** One unit of a body. `start` and `end` are byte offsets in that body. */
export interface Frame {
  /** `unfinished` is an SSE event that the stream ended in the middle of, and `status` a gRPC call's error. */
  type: 'body' | 'event' | 'comment' | 'unfinished' | 'line' | 'message' | 'stderr' | 'status';
  start: number;
  end: number;
  /** Absent for an SSE block with no `data` field. */
  text: string | undefined;
  sse?: SseFields;
  /** Some of its bytes are not UTF-8, and are U+FFFD in `text`. */
  isLossy?: boolean;
  /** Why a gRPC message cannot be decoded. `text` is then its bytes, read as UTF-8. */
  problem?: string;
}

export interface SseFields {
  event?: string;
  id?: string;
  retry?: number;
  /** The first line that is not an SSE field, which clients silently ignore. */
  stray?: string;
}

export interface FrameSink {
  frame(frame: Frame): void;
  /** Moves the last frame's end past more line endings, such as the LF of a CRLF. The frame was not held back for them. */
  extendLast(end: number): void;
}

export interface Framer {
  push(bytes: Uint8Array): void;
  /** Passes over whole frames, just after the end of one. */
  skip?(length: number): void;
  end(): void;
}
