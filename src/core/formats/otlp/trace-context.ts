import { headerValue } from '../../capture/headers';
import type { Header } from '../../capture/records';
import type { Json } from '../../json/json';

interface TraceContext {
  traceId: string;
  parentSpanId: string;
  traceState: string | undefined;
  flags: number;
}

/** https://www.w3.org/TR/trace-context/#traceparent-header. Only a later version may have more fields. */
const TRACEPARENT =
  /^(?!ff)(?!00.{54})[\da-f]{2}-(?!0{32})([\da-f]{32})-(?!0{16})([\da-f]{16})-([\da-f]{2})(?:-|$)/;

/** Finds a request's `traceparent`. The message wins over the headers, which may be those of a shared socket. */
export function traceContextOf(params: Json | undefined, headers: Header[]): TraceContext | undefined {
  const bags = params
    ? [params.get('_meta'), params.get('metadata'), params.get('message').get('metadata')]
    : [];
  const places = [
    ...bags.map((bag) => (name: string) => bag.get(name).string),
    (name: string) => headerValue(headers, name),
  ];
  for (const read of places) {
    const [, traceId, parentSpanId, flags] = TRACEPARENT.exec(read('traceparent')?.trim() ?? '') ?? [];
    if (traceId && parentSpanId) {
      return { traceId, parentSpanId, traceState: read('tracestate'), flags: parseInt(flags!, 16) };
    }
  }
  return undefined;
}

/** The ids are the same in every export of a capture, so that a backend can recognise a span that it already has. */
export function idsFor(seed: string): { traceId: string; spanId: string } {
  const hex = [0, 1, 2].map((salt) => hash(`${salt} ${seed}`));
  return { traceId: hex[0]! + hex[1]!, spanId: hex[2]! };
}

/** 64-bit FNV-1a. `crypto.subtle` is missing from pages that are served over plain HTTP. */
function hash(text: string): string {
  let value = 0xcbf29ce484222325n;
  for (const character of text) {
    value = BigInt.asUintN(64, (value ^ BigInt(character.codePointAt(0)!)) * 0x100000001b3n);
  }
  return value.toString(16).padStart(16, '0');
}
