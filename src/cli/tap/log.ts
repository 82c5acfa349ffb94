import { randomUUID } from 'node:crypto';
import { clock } from '../../browser/clock';
import { secretsOfAddress } from '../../core/capture/masking/known/given-secrets';
import type { Header, Injectable, Side, TapNames } from '../../core/capture/records';
import type { Intervention } from '../../core/intercept/api';
import { observationsOf } from '../../core/intercept/observations';
import { LIMITS } from '../../core/model/limits';
import { byteSize } from '../../core/model/phrases';
import type { Head } from '../../core/net/ports';
import { tell } from '../terminal';
import type { Close, LogEntry, TappedRequest } from './log-decoder';
import { LogFile } from './log-file';

let drift = 0;

/**
 * The time of day, to a fraction of a millisecond. Taps are merged by it, and a process's own clock would fall behind
 * that of a later one whenever the machine sleeps.
 */
function timeOfDay(): number {
  const [before, own, after] = [Date.now(), clock.now(), Date.now() + 1];
  drift = Math.min(Math.max(drift, before - own), after - own);
  return own + drift;
}

/** Who sent some bytes. */
export type Source = Side | 'stderr';

/** Records one exchange as the client saw it. Where the server saw something else, an intervention says so. */
export interface ExchangeLog {
  id: number;
  request: TappedRequest;
  /** The next bytes of a body, or of a channel. */
  record(from: Source, bytes: Buffer): void;
  endRequest(isWhole: boolean): void;
  /** One whole frame that the client is given, uncompressed. With the id of an `intervention`, it is the tap's own. */
  deliver(frame: Uint8Array, intervention?: string): void;
  /** Comes after the message if that is the client's, and before whatever the client is given for it. */
  intervene(intervention: Intervention): void;
  respond(head: Head & Injectable): void;
  /** Only the first close counts. */
  close(close: Close): void;
}

/** All that passed through the tap, as it was on the wire. Writing only keeps hold of the bytes. */
export class TapLog extends LogFile {
  readonly since = this.info.since;
  #lastExchange = 0;
  #isRecording = true;

  /** `headers` are those that the user gave. */
  constructor(
    readonly address: string,
    headers: Header[] = [],
    { name, caller }: TapNames = {},
  ) {
    super(
      { id: randomUUID(), address, since: timeOfDay(), name, caller },
      secretsOfAddress(address, headers),
    );
  }

  begin(request: TappedRequest): ExchangeLog {
    const exchange = ++this.#lastExchange;
    this.#add({ type: 'request', exchange, request });
    return {
      id: exchange,
      request,
      record: (from, bytes) =>
        this.#add(
          from === 'client'
            ? { type: 'sent', exchange }
            : { type: 'received', exchange, isStderr: from === 'stderr' || undefined },
          bytes,
        ),
      endRequest: (isWhole) => this.#add({ type: 'request-end', exchange, isWhole }),
      deliver: (frame, intervention) => this.#add({ type: 'frame', exchange, intervention }, frame),
      intervene: (intervention) => {
        for (const { observation, bytes } of observationsOf(exchange, intervention))
          this.#add({ type: 'record', exchange, observation }, bytes.length > 0 ? bytes : undefined);
      },
      respond: (head) => this.#add({ type: 'response', exchange, head }),
      close: (close) => this.#add({ type: 'close', exchange, close }),
    };
  }

  note(title: string, text: string): void {
    this.#add({ type: 'note', title, text });
  }

  /** Nothing more is recorded, and readers end after the last entry. */
  end(): void {
    this.#isRecording = false;
    this.append({ type: 'end' }, timeOfDay());
    this.seal('whole');
  }

  #add(entry: LogEntry, bytes?: Uint8Array): void {
    if (!this.#isRecording || bytes?.length === 0) return;
    const isFull = this.spool.size > LIMITS.captureBytes;
    const reason = isFull ? `it has reached its limit of ${byteSize(LIMITS.captureBytes)}` : this.problem;
    if (reason === undefined) return this.append(entry, timeOfDay(), bytes);
    this.#isRecording = false;
    this.append({ type: 'end', reason }, timeOfDay());
    tell(`wirelens: The tap has stopped recording, since ${reason}. Traffic still passes.`);
  }
}
