import type { OutputUnit } from '@cfworker/json-schema';
import type { Json } from '../json/json';
import { asArray, asObject, type JsonObject } from '../json/values';
import { nameOf, type ShapeFault } from '../model/checks/shape-faults';
import { oneLine } from '../model/phrases';
import { stepsOf, trail } from './schema-copy';

interface Violation extends ShapeFault {
  /** The part whose exact values it depends on. Absent if it is only about which members there are, and their types. */
  evidence: Json | undefined;
}

const MAX_ERRORS = 200;

/** These only announce the errors that follow them. */
const WRAPPERS =
  /^(allOf|if|properties|items|dependen(cies|tSchemas)|(pattern|prefix|additional|unevaluated)\w+)$/;
const WORTH_QUOTING = /^(type|enum|const|pattern|multipleOf|min.*|max.*|exclusive.*)$/;
/** Whether these apply depends on other values. */
const CONDITIONAL = /\/(then|else|unevaluated\w+)\//;

/** The errors that a person can act on, in order. */
function* causesIn(errors: OutputUnit[]): Generator<OutputUnit> {
  for (let next = 0; next < errors.length;) {
    const error = errors[next++]!;
    if (WRAPPERS.test(error.keyword)) continue;
    const start = next;
    while (errors[next]?.keywordLocation.startsWith(`${error.keywordLocation}/`)) next++;
    yield* narrowed(error, errors.slice(start, next));
  }
}

/** A union speaks through its one branch of the right type, if it has just one. */
function narrowed(error: OutputUnit, inner: OutputUnit[]): Iterable<OutputUnit> {
  const fitsNoBranch =
    error.keyword === 'anyOf' || (error.keyword === 'oneOf' && error.error.includes('(0 matches)'));
  if (!fitsNoBranch) return [error];
  const branchOf = ({ keywordLocation }: OutputUnit): number =>
    parseInt(keywordLocation.slice(error.keywordLocation.length + 1));
  const mistyped = inner
    .filter(
      ({ keyword, instanceLocation }) => keyword === 'type' && instanceLocation === error.instanceLocation,
    )
    .map(branchOf);
  const rest = inner.filter((candidate) => !mistyped.includes(branchOf(candidate)));
  return new Set(rest.map(branchOf)).size === 1 ? causesIn(rest) : [error];
}

/** Words the validator's errors in sentences that quote the schema, and never the value. */
export function* violationsIn(errors: OutputUnit[], schema: JsonObject, content: Json): Generator<Violation> {
  for (const { keyword, keywordLocation, instanceLocation } of causesIn(errors.slice(0, MAX_ERRORS))) {
    const place = stepsOf(instanceLocation).reduce(
      (parent, step) => parent.at(Array.isArray(parent.value) ? Number(step) : step),
      content,
    );
    const demand = trail(schema, keywordLocation).at(-1);
    const isForbidden = keyword === 'not' && Object.keys(asObject(demand)).length === 0;
    const isStructural = isForbidden || keyword === 'required' || keyword === 'type';
    // A masked number shows only by the spaces after it.
    const needsContext = CONDITIONAL.test(keywordLocation) || (!isStructural && place.value === 0);
    const evidence = needsContext ? content : isStructural ? undefined : place;

    if (keyword === 'required') {
      const members = (asArray(demand) as string[]).map((key) => place.get(key));
      const at = members.find(({ value }) => value === undefined) ?? place;
      yield { at, evidence, message: `${nameOf(at)} is missing, but the tool’s outputSchema requires it.` };
    } else {
      const quote = WORTH_QUOTING.test(keyword) ? `: ${oneLine(JSON.stringify(demand) ?? '…', 80)}` : '';
      const fault = isForbidden ? 'is not allowed by' : `does not fit "${keyword}"${quote} in`;
      yield { at: place, evidence, message: `${nameOf(place)} ${fault} the tool’s outputSchema.` };
    }
  }
}
