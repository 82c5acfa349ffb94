/** Hands the spans of src/core/formats/otlp to the official exporter, which wants them as the SDK's objects. */
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-proto';
import { version } from '../../../package.json';
import type { TapNames } from '../../core/capture/records';
import { httpUrl } from '../../core/net/address';
import { readAuthorities, readIdentity } from '../inputs/certificates';
import { Dialer } from '../network/dial/dialer';
import { dialingAgent } from './dialing-agent';
import { Refused } from './span-queue';

type SdkSpan = Parameters<OTLPTraceExporter['export']>[0][number];
type KeyValues = { key: string; value: { stringValue?: string; intValue?: string } }[];
type Mask = (text: string) => string;

interface OtlpSpan {
  traceId: string;
  spanId: string;
  parentSpanId?: string;
  traceState?: string;
  flags?: number;
  name: string;
  kind: number;
  startTimeUnixNano: string;
  endTimeUnixNano: string;
  attributes: KeyValues;
  events: { timeUnixNano: string; name: string; attributes: KeyValues }[];
  status: { code?: number };
}

export interface Collector {
  url: string;
  /** The files of `--ca`. */
  ca?: string[] | undefined;
}

const SCOPE = { name: 'wirelens', version };
const SAMPLED = 1;
/** The exporter tries again within this time, and only then says that it failed. */
const TIMEOUT_MS = 3000;
const SETTINGS = /^OTEL_EXPORTER_OTLP_/;

/** Returns a function that sends one batch. `mask` gets each text once more, just before it leaves. */
export function collectorAt(
  collector: Collector,
  { name, caller }: TapNames,
  mask: Mask,
): (spans: string[]) => Promise<void> {
  const exporter = exporterFor(new URL(collector.url), collector.ca);
  // They are a client's spans, so the service is the caller.
  const resource = {
    attributes: { 'service.name': caller ?? 'wirelens', ...(name && { 'wirelens.tap.name': name }) },
  };
  return (texts) =>
    new Promise((resolve, reject) => {
      const spans = texts.map((text) => sdkSpanOf(JSON.parse(text) as OtlpSpan, resource, mask));
      exporter.export(spans, ({ code, error }) => (code === 0 ? resolve() : reject(failureOf(error))));
    });
}

/** A stdio tap has its server's variables. If those name another collector, its key must not go to this one. */
function exporterFor(url: URL, ca: string[] = []): OTLPTraceExporter {
  const { env } = process;
  const endpoint = env.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT || env.OTEL_EXPORTER_OTLP_ENDPOINT;
  const isForAnother = !!endpoint && httpUrl(endpoint)?.origin !== url.origin;
  const hidden = Object.entries(env).filter(([key]) => isForAnother && SETTINGS.test(key));
  for (const [key] of hidden) delete env[key];
  try {
    const agent = dialingAgent(dialerTo(url, ca), url, TIMEOUT_MS);
    return new OTLPTraceExporter({ url: url.href, timeoutMillis: TIMEOUT_MS, httpAgentOptions: () => agent });
  } finally {
    Object.assign(env, Object.fromEntries(hidden));
  }
}

/** With an agent of ours, the exporter no longer reads its variables for certificates. */
function dialerTo({ origin }: URL, ca: string[]): Dialer {
  const [authority, cert, key] = ['CERTIFICATE', 'CLIENT_CERTIFICATE', 'CLIENT_KEY'].map(
    (name) =>
      process.env[`OTEL_EXPORTER_OTLP_TRACES_${name}`] ||
      process.env[`OTEL_EXPORTER_OTLP_${name}`] ||
      undefined,
  );
  return new Dialer({
    authorities: ca.concat(authority ?? []).flatMap(readAuthorities),
    client: cert ? { identity: readIdentity(cert, key), origins: [origin] } : undefined,
  });
}

/** The exporter gives an HTTP status as the code of an error that is not worth another try. */
function failureOf(error: (Error & { code?: unknown }) | undefined): Error {
  if (typeof error?.code === 'number')
    return new Refused(`it answered ${error.code} ${error.message}`.trim());
  if (typeof error?.code === 'string' && error.code.startsWith('HPE_'))
    return new Error('it does not speak HTTP/1.1, and the usual port for that is 4318');
  return !error || /retryable/.test(error.message) ? new Error('it is busy or unavailable') : error;
}

const timeOf = (nanoseconds: string): [number, number] => [
  Number(nanoseconds.slice(0, -9)),
  Number(nanoseconds.slice(-9)),
];

function sdkSpanOf(span: OtlpSpan, resource: object, mask: Mask): SdkSpan {
  const { traceId, spanId, parentSpanId, traceState, flags = SAMPLED } = span;
  const attributesOf = (pairs: KeyValues): object =>
    Object.fromEntries(
      pairs.map(({ key, value: { stringValue: text, intValue } }) => [
        key,
        text === undefined ? Number(intValue) : mask(text),
      ]),
    );
  const context = {
    traceId,
    spanId,
    traceFlags: flags,
    traceState: traceState && { serialize: () => mask(traceState) },
  };
  return {
    name: mask(span.name),
    // The SDK counts its kinds from 0, and OTLP from 1.
    kind: span.kind - 1,
    spanContext: () => context,
    parentSpanContext: parentSpanId && { ...context, spanId: parentSpanId, isRemote: true },
    startTime: timeOf(span.startTimeUnixNano),
    endTime: timeOf(span.endTimeUnixNano),
    attributes: attributesOf(span.attributes),
    events: span.events.map(({ timeUnixNano, name, attributes }) => ({
      time: timeOf(timeUnixNano),
      name,
      attributes: attributesOf(attributes),
    })),
    status: { code: span.status.code ?? 0 },
    links: [],
    droppedAttributesCount: 0,
    droppedEventsCount: 0,
    droppedLinksCount: 0,
    resource,
    instrumentationScope: SCOPE,
  } as unknown as SdkSpan;
}
