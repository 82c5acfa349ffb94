import { NO_BYTES } from '../../framing/bytes';
import { bytesOf, messageStep, stepAt, type Step, type Flow } from './flow';
import type { HarEntry, OwnFields, Stamp } from './schema';

/** Reads an entry that Wirelens wrote, whose `_wirelens` member gives the exact time of every chunk. */
export function ownFlow(entry: HarEntry, fields: OwnFields): Flow {
  const { method, url, headers, postData } = entry.request;
  const { stamp: start, ...about } = fields.request;
  const steps: Step[] = [];
  const add = ([time, order]: Stamp, what: Step['what'], bytes?: Uint8Array): unknown =>
    steps.push(stepAt(time, what, bytes, order));

  if (fields.response) {
    const { stamp, ...more } = fields.response;
    const { status, statusText, headers: received } = entry.response;
    add(stamp, { type: 'response', status: Math.max(status, 0), statusText, headers: received, ...more });
  }
  const isAnswered = fields.response !== undefined || fields.isContinuation;
  const body = bytesOf(entry.response.content) ?? NO_BYTES;
  const injected = new Map(fields.injected);
  let offset = 0;
  for (const [index, [time, order, size]] of isAnswered ? fields.chunks.entries() : []) {
    // The last takes the rest, in case the body was edited.
    const end = index === fields.chunks.length - 1 ? body.length : offset + size;
    add([time, order], { type: 'chunk', intervention: injected.get(index) }, body.subarray(offset, end));
    offset = end;
  }
  for (const message of entry.messages) {
    const [time, order] = message._stamp ?? start;
    if (isAnswered || message.type === 'send')
      steps.push(Object.assign(messageStep(message, time), { order }));
  }
  if (fields.close) {
    const { stamp, ...ending } = fields.close;
    add(stamp, { type: 'close', ...ending });
  }
  // A message may be sent before its channel is open.
  steps.sort((a, b) => a.order - b.order);
  return {
    time: start[0],
    order: start[1],
    address: fields.address,
    request: { method, url, headers, ...about, exchange: fields.exchange },
    body: bytesOf(postData) ?? NO_BYTES,
    steps,
  };
}
