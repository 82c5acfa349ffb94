/** The status with which a gRPC call ends. It is in the trailers, or in the headers of a response that has nothing else. */
import { fromBinary } from '@bufbuild/protobuf';
import { base64Decode, base64Encode } from '@bufbuild/protobuf/wire';
import { AnySchema } from '@bufbuild/protobuf/wkt';
import type { Json } from '../json/json';
import { arrayText, objectText } from '../json/text';
import { percentDecoded } from '../json/values';
import { decodeMessage, encodeMessage } from './codec';
import { fieldsIn } from './fields';
import { compile } from './schema';

type Metadata = [name: string, value: string][];

/** By their codes. */
export const STATUS_NAMES =
  `OK CANCELLED UNKNOWN INVALID_ARGUMENT DEADLINE_EXCEEDED NOT_FOUND ALREADY_EXISTS PERMISSION_DENIED
  RESOURCE_EXHAUSTED FAILED_PRECONDITION ABORTED OUT_OF_RANGE UNIMPLEMENTED INTERNAL UNAVAILABLE DATA_LOSS
  UNAUTHENTICATED`.split(/\s+/);

const UNKNOWN = 2;
const DETAILS_FIELD = 3;

export const DETAILS_HEADER = 'grpc-status-details-bin';

export const STATUS_TYPES = compile('google.rpc', {
  messages: {
    Status: '1 code int32, 2 message, 3 details Any[]',
    ErrorInfo: '1 reason, 2 domain, 3 metadata{}',
    BadRequest: '1 fieldViolations FieldViolation[]',
    FieldViolation: '1 field, 2 description, 3 reason, 4 localizedMessage LocalizedMessage',
    PreconditionFailure: '1 violations Violation[]',
    Violation: '1 type, 2 subject, 3 description',
    RetryInfo: '1 retryDelay Duration',
    DebugInfo: '1 stackEntries[], 2 detail',
    RequestInfo: '1 requestId, 2 servingData',
    ResourceInfo: '1 resourceType, 2 resourceName, 3 owner, 4 description',
    Help: '1 links Link[]',
    Link: '1 description, 2 url',
    LocalizedMessage: '1 locale, 2 message',
  },
});

export const STATUS = STATUS_TYPES.getMessage('google.rpc.Status')!;

const valueIn = (metadata: Metadata, wanted: string): string | undefined =>
  metadata.find(([name]) => name.toLowerCase() === wanted)?.[1];

/** Undefined if the metadata has no status. One that is no number counts as UNKNOWN, as it does for clients. */
export function statusCodeIn(metadata: Metadata): number | undefined {
  const code = valueIn(metadata, 'grpc-status');
  return code === undefined ? undefined : /^\d{1,9}$/.test(code) ? Number(code) : UNKNOWN;
}

function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** A detail of a type that is not known here keeps its bytes. */
function detailText(bytes: Uint8Array): string {
  const decoded = attempt(() => decodeMessage(AnySchema, bytes, STATUS_TYPES));
  if (decoded) return decoded;
  const { typeUrl, value = bytes } = attempt(() => fromBinary(AnySchema, bytes)) ?? {};
  return JSON.stringify({ '@type': typeUrl, base64: base64Encode(value) });
}

/** The status as the JSON of a google.rpc.Status, with its code's name as `status`. */
export function statusText(metadata: Metadata): string {
  const code = statusCodeIn(metadata) ?? UNKNOWN;
  const bytes = attempt(() => base64Decode(valueIn(metadata, DETAILS_HEADER) ?? '')) ?? new Uint8Array(0);
  const details = [...fieldsIn(bytes)]
    .filter(({ number }) => number === DETAILS_FIELD)
    .map(({ start, end }) => detailText(bytes.subarray(start, end)));
  return objectText([
    ['code', String(code)],
    ['status', JSON.stringify(STATUS_NAMES[code] ?? STATUS_NAMES[UNKNOWN])],
    ['message', JSON.stringify(percentDecoded(valueIn(metadata, 'grpc-message') ?? ''))],
    ['details', arrayText(details)],
  ]);
}

/** Undoes `statusText`. Details of types that are not known here are left out. */
export function statusTrailers(status: Json): Metadata {
  const code = status.get('code').number ?? UNKNOWN;
  const message = (status.get('message').string ?? '').replace(/\p{Surrogate}/gu, '\ufffd');
  const trailers: Metadata = [['grpc-status', String(code)]];
  // gRPC's library for Node undoes no more than this.
  if (message) trailers.push(['grpc-message', encodeURI(message)]);
  const details = status
    .get('details')
    .items.map(({ text }) => text)
    .filter((text) => attempt(() => encodeMessage(AnySchema, text, STATUS_TYPES)));
  if (details.length === 0) return trailers;
  const json = `{"code":${code},"message":${JSON.stringify(message)},"details":${arrayText(details)}}`;
  return [...trailers, [DETAILS_HEADER, base64Encode(encodeMessage(STATUS, json, STATUS_TYPES), 'std_raw')]];
}
