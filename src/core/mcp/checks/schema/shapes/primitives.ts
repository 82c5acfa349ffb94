/** The building blocks of the shapes. Members that a shape does not name are always allowed. */
import * as z from 'zod/mini';
import { MODERN_REVISION } from '../../../revisions';

export type Shape = z.ZodMiniType;
export type Members = Record<string, Shape>;

export const string = z.string();
export const strings = z.array(string);
export const boolean = z.boolean();
export const number = z.number();
export const fraction = number.check(z.gte(0), z.lte(1));
export const anyObject = z.object({});
export const anything = z.custom((value) => value !== undefined, 'present');
/** Zod's own integer stops at 2^53. */
export const integer = z.custom<number>(Number.isInteger, 'an integer');
export const id = z.union([string, integer]);
export const role = z.enum(['user', 'assistant']);

export const oneOf = (...values: string[]): Shape => z.enum(values);

export const mapOf = (value: Shape): Shape => z.record(string, value);

const optionals = new WeakMap<Shape, Shape>();

/** Most members are one of a few shapes, and zod is slow to make one. */
function optionalOf(shape: Shape): Shape {
  if (!optionals.has(shape)) optionals.set(shape, z.optional(shape));
  return optionals.get(shape)!;
}

export function object(required: Members, optional: Members = {}): z.ZodMiniObject {
  const rest = Object.entries(optional).map(([key, shape]) => [key, optionalOf(shape)]);
  return z.object({ ...required, ...(Object.fromEntries(rest) as Members) });
}

/** Objects that are told apart by the constant under `tag`. */
export const tagged = (tag: string, kinds: Shape[]): Shape =>
  z.discriminatedUnion(tag, kinds as [z.ZodMiniObject]);

/** Applies the shape only to some values. The others pass, since another rule reports them. */
export const onlyIf = (applies: (value: unknown) => boolean, shape: Shape): Shape =>
  z.pipe(
    z.transform((value) => (applies(value) ? value : undefined)),
    z.optional(shape),
  );

/** Selects what one revision has. Each method returns `parts` if the revision has them, and else `{}`, for spreading. */
export class Era {
  readonly isModern: boolean;

  constructor(readonly revision: string) {
    this.isModern = revision === MODERN_REVISION;
  }

  has(first: string): boolean {
    return this.revision >= first;
  }

  since<Part>(first: string, parts: Record<string, Part>): Record<string, Part> {
    return this.has(first) ? parts : {};
  }

  only<Part>(revision: string, parts: Record<string, Part>): Record<string, Part> {
    return this.revision === revision ? parts : {};
  }

  legacy<Part>(parts: Record<string, Part>): Record<string, Part> {
    return this.isModern ? {} : parts;
  }

  modern<Part>(parts: Record<string, Part>): Record<string, Part> {
    return this.isModern ? parts : {};
  }
}
