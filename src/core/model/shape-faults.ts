import type { core } from 'zod/mini';
import type { Json } from '../json/json';
import { pathText, type Path } from '../json/path';
import { oneLine } from './phrases';

export interface ShapeFault {
  at: Json;
  message: string;
}

/** One mistake in a long list says as much as a thousand. */
const MAX_FAULTS = 20;

const ARTICLES: Record<string, string> = {
  int: 'an integer',
  record: 'an object',
  object: 'an object',
  array: 'an array',
  null: 'null',
};

/** Where a value departs from a shape, each in a sentence. A shape's own `error` text completes "… must be". */
export function shapeFaults(
  shape: { safeParse(value: unknown): { error?: core.$ZodError } },
  json: Json,
): ShapeFault[] {
  const issues = shape.safeParse(json.value).error?.issues ?? [];
  return issues
    .slice(0, MAX_FAULTS)
    .flatMap((issue) => faultsOf(issue, json))
    .slice(0, MAX_FAULTS);
}

function faultsOf(issue: core.$ZodIssue, parent: Json): ShapeFault[] {
  const at = (issue.path as Path).reduce((place, step) => place.at(step), parent);
  const nearest = issue.code === 'invalid_union' ? nearestBranch(issue.errors) : undefined;
  if (nearest) return nearest.slice(0, MAX_FAULTS).flatMap((inner) => faultsOf(inner, at));
  const name = oneLine(pathText(at.path.slice(-3)), 80) || 'The payload';
  const found = at.value === undefined ? 'missing' : oneLine(at.text, 60);
  return [{ at, message: `${name} must be ${wanted(issue)}, and is ${found}.` }];
}

/** The alternative that was probably meant: one whose type and constants fit, with the fewest mistakes. */
function nearestBranch(branches: core.$ZodIssue[][]): core.$ZodIssue[] | undefined {
  const isOfAnotherKind = ({ path, code }: core.$ZodIssue): boolean =>
    path.length === 0 || (path.length === 1 && code === 'invalid_value');
  return branches.filter((issues) => !issues.some(isOfAnotherKind)).sort((a, b) => a.length - b.length)[0];
}

function wanted(issue: core.$ZodIssue): string {
  if (!/^Invalid input|^Invalid option|^Too (big|small)/.test(issue.message)) return issue.message;
  switch (issue.code) {
    case 'invalid_type':
      return ARTICLES[issue.expected] ?? `a ${issue.expected}`;
    case 'invalid_value':
      return issue.values.map((value) => JSON.stringify(value)).join(' or ');
    case 'too_small':
      return `at least ${issue.minimum}${issue.origin === 'number' ? '' : ' long'}`;
    case 'too_big':
      return `at most ${issue.maximum}${issue.origin === 'number' ? '' : ' long'}`;
    default:
      return 'in one of the forms that the specification allows';
  }
}
