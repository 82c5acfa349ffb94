/** Turns the validator's whole trace of errors into the few that a person can act on. */
import type { OutputUnit } from '@cfworker/json-schema';
import type { Json } from '../json/json';
import { asObject, type JsonObject } from '../json/values';
import { writtenText } from './digits';
import { keysOf, valuesAlong } from './pointer';

export interface Violation {
  /** The offending value, or where a missing one belongs. */
  at: Json;
  /** Such as "must be at least 1". It quotes the schema and never the value, which may be a secret. */
  complaint: string;
  /** The part on whose exact values it rests. Absent if it is only about which members there are, and their types. */
  restsOn: Json | undefined;
}

/** `isConditional` marks an error that applies only because of some other value. */
type Cause = OutputUnit & { isConditional?: boolean };

const MAX_ERRORS = 500;

/** These only announce the errors that follow them. */
const WRAPPERS =
  /^(allOf|if|properties|items|dependen(cies|tSchemas)|(pattern|prefix|additional|unevaluated)\w+)$/;
const CONDITIONAL = /\/(then|else|unevaluated\w+)\//;
/** The validator names a missing member only in its sentence. */
const MISSING = /^Instance (?:does not have required property|has ".*?" but does not have) "(.*)"\.$/s;

export function violationsIn(errors: OutputUnit[], root: JsonObject, value: Json): Violation[] {
  const causes = [...causesIn(errors.slice(0, MAX_ERRORS))];
  return causes.filter((cause) => !isEcho(cause, causes)).map((cause) => violationOf(cause, root, value));
}

function* causesIn(errors: OutputUnit[]): Generator<Cause> {
  for (let next = 0; next < errors.length;) {
    const error = errors[next++]!;
    if (WRAPPERS.test(error.keyword)) continue;
    const start = next;
    while (errors[next]?.keywordLocation.startsWith(`${error.keywordLocation}/`)) next++;
    yield* fitsNoBranch(error) ? narrowed(error, errors.slice(start, next)) : [error];
  }
}

const fitsNoBranch = ({ keyword, error }: OutputUnit): boolean =>
  keyword === 'anyOf' || (keyword === 'oneOf' && error.includes('(0 matches)'));

/** If a wrong type or constant rules out every branch of a union but one, that branch's errors say more. */
function narrowed(union: OutputUnit, inner: OutputUnit[]): Cause[] {
  const branchOf = ({ keywordLocation }: OutputUnit): number =>
    parseInt(keywordLocation.slice(union.keywordLocation.length + 1));
  const isWrongType = ({ keyword, instanceLocation }: OutputUnit): boolean =>
    keyword === 'type' && instanceLocation === union.instanceLocation;
  const isWrongConstant = ({ keyword }: OutputUnit): boolean => keyword === 'const';

  let candidates = inner;
  for (const rulesOut of [isWrongType, isWrongConstant]) {
    const ruledOut = new Set(candidates.filter(rulesOut).map(branchOf));
    candidates = candidates.filter((error) => !ruledOut.has(branchOf(error)));
    if (new Set(candidates.map(branchOf)).size !== 1) continue;
    const causes = [...causesIn(candidates)];
    return rulesOut === isWrongType ? causes : causes.map((cause) => ({ ...cause, isConditional: true }));
  }
  return [union];
}

/** The validator counts a declared member that breaks its own schema as an unevaluated one too. */
const isEcho = (cause: Cause, causes: Cause[]): boolean =>
  cause.keywordLocation.endsWith('/unevaluatedProperties/not') &&
  causes.some(
    ({ keywordLocation, instanceLocation }) =>
      keywordLocation !== cause.keywordLocation &&
      `${instanceLocation}/`.startsWith(`${cause.instanceLocation}/`),
  );

function violationOf(cause: Cause, root: JsonObject, value: Json): Violation {
  const { keyword, keywordLocation, instanceLocation, error } = cause;
  const place = keysOf(instanceLocation).reduce(
    (parent, key) => parent.at(Array.isArray(parent.value) ? Number(key) : key),
    value,
  );
  const schema = asObject(valuesAlong(root, keywordLocation).at(-2));
  const missing = MISSING.exec(error)?.[1];
  const isStructural = missing !== undefined || keyword === 'type' || isForbidden(keyword, schema);
  // A masked number is 0, and shows only by the spaces after it.
  const restsOnAll =
    cause.isConditional || CONDITIONAL.test(keywordLocation) || (!isStructural && place.value === 0);
  return {
    at: missing === undefined ? place : place.get(missing),
    complaint: missing === undefined ? complaintOf(cause, schema) : 'is required',
    restsOn: restsOnAll ? value : isStructural ? undefined : place,
  };
}

/** A `SchemaCopy` writes the schema `false` as `{ not: {} }`. */
const isForbidden = (keyword: string, schema: JsonObject): boolean =>
  keyword === 'not' && Object.keys(asObject(schema.not)).length === 0;

const COMPLAINTS: Record<string, (demand: string) => string> = {
  type: (types) => `must be of type ${types.replace(/[["\]]/g, '').replaceAll(',', ' or ')}`,
  enum: (values) => `must be one of ${values.slice(1, -1)}`,
  const: (value) => `must be ${value}`,
  minimum: (limit) => `must be at least ${limit}`,
  maximum: (limit) => `must be at most ${limit}`,
  exclusiveMinimum: (limit) => `must be more than ${limit}`,
  exclusiveMaximum: (limit) => `must be less than ${limit}`,
  multipleOf: (factor) => `must be a multiple of ${factor}`,
  minLength: (limit) => (limit === '1' ? 'must not be empty' : `must have at least ${limit} characters`),
  maxLength: (limit) => `must have at most ${limit} characters`,
  pattern: (pattern) => `must match ${JSON.parse(pattern)}`,
  format: (name) => `must be a valid ${JSON.parse(name)}`,
  minItems: (limit) => (limit === '1' ? 'must not be empty' : `must have at least ${limit} items`),
  maxItems: (limit) => `must have at most ${limit} items`,
  minProperties: (limit) => `must have at least ${limit} members`,
  maxProperties: (limit) => `must have at most ${limit} members`,
};

function complaintOf(cause: OutputUnit, schema: JsonObject): string {
  const { keyword, error } = cause;
  if (isForbidden(keyword, schema)) return 'is not allowed';
  if (fitsNoBranch(cause)) return 'matches none of its variants';
  if (keyword === 'oneOf') return 'matches more than one of its variants';
  if (keyword === 'uniqueItems') return `items ${error.match(/\d+/g)!.join(' and ')} are the same`;
  // In draft 4, a flag beside a limit makes it exclusive.
  const exclusive = keyword.replace(/^m/, 'exclusiveM');
  const wording = COMPLAINTS[exclusive !== keyword && schema[exclusive] === true ? exclusive : keyword];
  if (!wording) return `does not fit "${keyword}"`;
  return wording(writtenText(schema, keyword) ?? JSON.stringify(schema[keyword]));
}
