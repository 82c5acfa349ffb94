// The small build of zod compiles nothing, so it runs under the page's content security policy.
import * as z from 'zod/mini';
import { BLIND_SPOTS, CHANNELS, transportsOf, type Observation } from '../../capture/records';
import { hostOf } from '../../net/address';

/** An address must have a host, or a process's name, for the page to show. */
function isAddress(text: string): boolean {
  try {
    hostOf(new URL(text));
    return true;
  } catch {
    return false;
  }
}

const text = z.string();
const maybeText = z.optional(text);
const flag = z.optional(z.boolean());
const id = z.string().check(z.minLength(1));
const count = z.int().check(z.minimum(0));
export const address = z.string().check(z.refine(isAddress));
export const headers = z.array(z.tuple([text, text]));
const protocol = z.enum(['mcp', 'a2a']);
const channel = z.enum(CHANNELS);
/** In milliseconds. The sum of two is still a date with a four-digit year. */
export const time = z.number().check(z.minimum(0), z.maximum(1e14));
const route = z.enum(['direct', 'relay']);
const transport = z.enum([...transportsOf('mcp'), ...transportsOf('a2a')]);
const cause = z.object({ operation: z.optional(id), action: z.optional(id) });

export const blindSpots = z.array(z.enum(BLIND_SPOTS));

const pins = z.object({
  route: z.optional(route),
  protocol: z.optional(protocol),
  version: maybeText,
  transport: z.optional(transport),
  subprotocol: maybeText,
  capabilities: maybeText,
  trustedOrigins: z.optional(z.array(text)),
  acceptsUnterminated: flag,
  keepsPrefix: flag,
  keepsCredentials: flag,
});

const diagnosis = z.object({
  title: text,
  step: text,
  status: maybeText,
  body: maybeText,
  cause: text,
  action: text,
  fix: maybeText,
  retry: z.optional(z.object({ label: text, address: maybeText, pins: z.optional(pins) })),
  row: z.optional(count),
});

const dir = z.enum(['in', 'out']);
const interventionKind = z.union([
  z.enum(['hold', 'forward', 'edit', 'reply', 'cancel', 'abandon', 'drop', 'cut', 'duplicate']),
  z.templateLiteral([z.enum(['delay', 'error', 'status']), ' ', z.number()]),
]);

const ending = {
  by: z.enum(['client', 'server', 'network']),
  reason: maybeText,
  code: z.optional(z.int()),
  trailers: z.optional(headers),
  isContinued: flag,
  isCut: flag,
  intervention: z.optional(id),
};

const record = <Type extends string, Shape extends z.core.$ZodShape>(type: Type, shape: Shape) =>
  z.object({ type: z.literal(type), ...shape });

export const RECORDS = {
  connection: record('connection', {
    connection: id,
    address,
    route,
    blindSpots,
    pins: z.optional(pins),
    headers: z.optional(headers),
    isObserved: flag,
    name: maybeText,
    caller: maybeText,
    audits: maybeText,
    signsIn: maybeText,
    appOf: maybeText,
    isWireOnly: flag,
    shortStandInKeys: z.optional(z.array(id)),
  }),
  route: record('route', {
    connection: id,
    route,
    blindSpots,
    address: z.optional(address),
    headers: z.optional(headers),
    trustedOrigins: z.optional(z.array(text)),
  }),
  status: record('status', {
    connection: id,
    phase: z.enum(['connected', 'reconnecting', 'lost', 'failed', 'closed']),
    identity: z.optional(z.object({ protocol, version: text, transport, name: text })),
    diagnosis: z.optional(diagnosis),
  }),
  restart: record('restart', { connection: id, reason: text }),
  operation: record('operation', { connection: id, operation: id, method: text, title: text, isRaw: flag }),
  request: record('request', {
    connection: id,
    exchange: count,
    protocol: z.optional(protocol),
    cause,
    purpose: maybeText,
    method: text,
    url: z.string().check(z.refine((url) => URL.canParse(url))),
    headers,
    channel: z.optional(channel),
    carrier: z.optional(count),
    follows: z.optional(count),
    restMethod: maybeText,
    lateBy: z.optional(z.number()),
    probe: maybeText,
    isObserved: flag,
  }),
  response: record('response', {
    exchange: count,
    status: count,
    statusText: text,
    headers,
    addedHeaders: z.optional(headers),
    redirectedTo: maybeText,
    isProvisional: flag,
    proxy: maybeText,
    isHttp10: flag,
    isHttp2: flag,
    isInsecure: flag,
    intervention: z.optional(id),
  }),
  chunk: record('chunk', {
    exchange: count,
    isStderr: flag,
    headers: z.optional(headers),
    intervention: z.optional(id),
  }),
  accept: record('accept', { exchange: count }),
  close: record('close', { exchange: count, ...ending, action: z.optional(id) }),
  action: record('action', {
    action: id,
    operation: id,
    kind: z.enum(['cancel', 'approve', 'decline', 'steer']),
    effect: text,
    input: maybeText,
    question: maybeText,
    isReply: z.optional(z.boolean()),
  }),
  intervention: record('intervention', {
    exchange: count,
    intervention: id,
    kind: interventionKind,
    dir,
    reason: text,
    deliveries: z.optional(count),
  }),
  delivery: record('delivery', { exchange: count, intervention: id, dir }),
  note: record('note', {
    connection: id,
    cause,
    title: text,
    text,
    verdict: z.optional(z.enum(['action-ignored', 'operation-lost', 'not-sent'])),
    isRetry: z.optional(z.boolean()),
  }),
  finding: record('finding', {
    exchange: count,
    rule: text,
    level: z.enum(['error', 'warning', 'note']),
    side: z.enum(['client', 'server']),
    fix: text,
    spec: text,
    header: maybeText,
    message: text,
    path: maybeText,
  }),
  pause: record('pause', { milliseconds: time }),
  audit: record('audit', {
    connection: id,
    conclusions: z.array(
      z.object({
        topic: text,
        answer: text,
        reason: text,
        basis: z.enum(['measured', 'inferred', 'not observable']),
        exchanges: z.array(count),
      }),
    ),
  }),
};

/**
 * These types make the compiler check that each schema matches its record's type. `Full` makes every member required,
 * so that a missing optional member is noticed too.
 */
type Full<T> = T extends object ? { [Key in keyof T]-?: Full<T[Key]> } : T;
type Both<A, B> = [A, B] extends [B, A] ? true : false;
type Same<A, B> = Both<A, B> | Both<Full<A>, Full<B>> extends true ? true : false;
type Checked = {
  [Type in Observation['type']]: Same<
    z.infer<(typeof RECORDS)[Type]>,
    Extract<Observation, { type: Type }>
  > extends true
    ? unknown
    : 'This schema differs from its type in capture/records.ts. Change it, and docs/capture-format.md.';
};

export const RECORD_SCHEMAS = new Map<unknown, z.ZodMiniType<Observation>>(
  Object.entries(RECORDS satisfies Checked),
);

export const firstLine = z.object({ name: z.catch(maybeText, undefined), startedAt: z.catch(time, 0) });
