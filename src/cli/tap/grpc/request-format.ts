import { messageBytes, messageFrame } from '../../../core/model/exchanges/grpc-frames';
import type { TappedRequest } from '../log-decoder';
import type { WireFormat } from '../wire-formats';

/** The request of an A2A call is one message, which rules see as ProtoJSON. */
export function grpcRequest({ url, headers }: TappedRequest): WireFormat {
  const body = { url, headers, from: 'client' as const };
  return {
    framing: 'body',
    head: Buffer.of(),
    frameOf: (text) => text,
    decoder() {
      const pieces: Buffer[] = [];
      return (bytes) => {
        if (bytes) return (pieces.push(bytes), []);
        const { text, problem } = messageFrame(body, Buffer.concat(pieces));
        if (problem) throw new Error(`it cannot be read (${problem.replace(/\.$/, '')})`);
        return [Buffer.from(text!)];
      };
    },
    encoder: () => (json) => (json ? [Buffer.from(messageBytes(body, json.toString()))] : []),
  };
}
