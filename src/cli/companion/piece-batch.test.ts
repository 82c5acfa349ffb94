import fc from 'fast-check';
import { expect, it } from 'vitest';
import { RelayClient } from '../../core/relay/client';
import { unpack } from '../../core/relay/messages';
import { PieceBatch } from './piece-batch';

const anyPiece = fc.record(
  { bytes: fc.uint8Array(), isStderr: fc.constant(true) },
  { requiredKeys: ['bytes'] },
);

it('gives the page the pieces of one turn as they were, in one message', () =>
  fc.assert(
    fc.asyncProperty(fc.array(anyPiece, { minLength: 1 }), async (pieces) => {
      const relay = new RelayClient(() => {});
      const sending = relay.send({ method: 'GET', url: 'tap:', headers: [] }, new AbortController().signal);
      relay.receive({ type: 'head', stream: 1, head: { status: 200 } });
      const response = await sending;
      let messages = 0;
      const batch = new PieceBatch(1, (packed) => (messages++, relay.receive(...unpack(packed))));
      for (const piece of pieces) batch.add(piece);
      for (const piece of pieces) expect(await response.read()).toEqual(piece);
      expect(messages).toBe(1);
    }),
    { seed: 1, numRuns: 30 },
  ));
