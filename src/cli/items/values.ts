/** Reads a word of the command line as the JSON value that a schema expects. */
import { anyOf } from '../../core/json-schema/shape/alternatives';
import { fits } from '../../core/json-schema/shape/fits';
import { ANY, type Shape } from '../../core/json-schema/shape/shape';
import { SchemaValidator } from '../../core/json-schema/validator';
import type { Violation } from '../../core/json-schema/violations';
import { Json } from '../../core/json/json';
import { compact } from '../../core/json/text';
import { requireJsonText } from '../../core/net/require-json';

/** A few tenths of a second. What would take longer is left for the server to check. */
const VALIDATION_BUDGET = 2_000_000;

export const violationsOf = (json: string, schema: unknown): Violation[] =>
  new SchemaValidator(schema).validate(Json.parse(json), VALIDATION_BUDGET).violations;

export const branchesOf = (shape: Shape): Shape[] => (shape.kind === 'union' ? shape.branches : [shape]);

/** The shape of a list's items, or undefined if the value cannot be a list. */
export function itemShapeOf(shape: Shape): Shape | undefined {
  const items = branchesOf(shape).flatMap((branch): Shape[] => {
    if (branch.kind === 'array') return [branch.items];
    if (branch.kind === 'checklist') return [{ ...branch, kind: 'choice' }];
    return branch.kind === 'json' && branch.empty === '[]' ? [ANY] : [];
  });
  return items.length > 0 ? anyOf(items) : undefined;
}

/** The JSON texts that a word may stand for, the likeliest first. If none fits, the schema's complaint says why. */
export function readingsOf(text: string, shape: Shape, subject: string): [string, ...string[]] {
  const asString = JSON.stringify(text);
  if (shape.kind === 'string') return [asString];
  const isStringAllowed = branchesOf(shape).some(
    (branch) => branch.kind === 'string' || fits(branch, asString),
  );
  if (!isStringAllowed && /^\s*[[{]/.test(text)) return [compact(requireJsonText(text, subject))];
  if (!Json.tryParse(text) || text.trimStart().startsWith('"')) return [asString];
  const asJson = compact(text);
  if (!isStringAllowed) return [asJson];
  const isJsonAllowed = branchesOf(shape).some(
    (branch) => branch.kind !== 'string' && isOfType(branch, asJson),
  );
  return isJsonAllowed ? [asJson, asString] : [asString];
}

/** `fits` also rules out a list or an object that is too long for a form. */
const isOfType = (shape: Shape, json: string): boolean =>
  fits(shape, json.startsWith('[') ? '[]' : json.startsWith('{') ? '{}' : json);
