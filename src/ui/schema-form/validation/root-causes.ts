import type { OutputUnit } from '@cfworker/json-schema';

/** These only announce the errors that follow them. */
const WRAPPERS = new Set([
  '$ref',
  '$recursiveRef',
  'allOf',
  'if',
  'properties',
  'patternProperties',
  'additionalProperties',
  'unevaluatedProperties',
  'propertyNames',
  'dependentSchemas',
  'prefixItems',
  'items',
  'additionalItems',
  'unevaluatedItems',
]);

const isWithin = (pointer: string, outer: string): boolean => `${pointer}/`.startsWith(`${outer}/`);

/** Of the validator's whole trace, the errors that a person can act on. */
export function rootCauses(trace: OutputUnit[]): OutputUnit[] {
  // A `false` schema does not report where it is, but the error before it does.
  const located = trace.map((error, index) =>
    error.keyword === 'false'
      ? { ...error, keywordLocation: trace[index - 1]?.keywordLocation ?? '#' }
      : error,
  );
  const errors = narrowUnions(located);
  // The validator counts a declared property that fails its schema as an additional one too.
  const isEcho = (error: OutputUnit): boolean =>
    error.keyword === 'false' &&
    errors.some(
      (other) => other.keyword !== 'false' && isWithin(other.instanceLocation, error.instanceLocation),
    );
  return errors.filter((error) => !WRAPPERS.has(error.keyword) && !isEcho(error));
}

/** A union speaks through the one branch that the value was meant for, or else for itself. */
function narrowUnions(errors: OutputUnit[]): OutputUnit[] {
  const start = errors.findIndex(({ keyword }) => keyword === 'anyOf' || keyword === 'oneOf');
  const union = errors[start];
  if (!union) return errors;

  const branches = new Map<string, OutputUnit[]>();
  const rest: OutputUnit[] = [];
  const prefix = `${union.keywordLocation}/`;
  for (const error of errors.slice(start + 1)) {
    if (
      error.keywordLocation.startsWith(prefix) &&
      isWithin(error.instanceLocation, union.instanceLocation)
    ) {
      const [branch = ''] = error.keywordLocation.slice(prefix.length).split('/');
      branches.set(branch, [...(branches.get(branch) ?? []), error]);
    } else rest.push(error);
  }

  const rulesOut = ({ keyword, instanceLocation }: OutputUnit): boolean =>
    keyword === 'const' || (keyword === 'type' && instanceLocation === union.instanceLocation);
  const candidates = [...branches.values()].filter((branch) => !branch.some(rulesOut));
  const causes =
    candidates.length === 1 && !matchesSeveral(union) ? narrowUnions(candidates.flat()) : [union];
  return [...errors.slice(0, start), ...causes, ...narrowUnions(rest)];
}

export const matchesSeveral = ({ keyword, error }: OutputUnit): boolean =>
  keyword === 'oneOf' && !error.includes('(0 matches)');
