import type { Writable } from 'node:stream';

/** ws exports its frame parser and writer, which @types/ws does not describe. */
declare module 'ws' {
  interface ReceiverOptions {
    /** It reads a client's frames. */
    isServer: boolean;
    maxPayload: number;
  }

  export class PerMessageDeflate {
    static readonly extensionName: string;
    constructor(options: ReceiverOptions);
    params: object | null;
  }

  export class Sender {
    static frame(
      data: Buffer,
      options: { fin: boolean; opcode: number; mask: boolean; readOnly: boolean },
    ): Buffer[];
  }

  export class Receiver extends Writable {
    constructor(
      options: ReceiverOptions & {
        extensions: Record<string, PerMessageDeflate>;
        skipUTF8Validation: boolean;
      },
    );
  }
}
