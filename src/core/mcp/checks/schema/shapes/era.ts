import { MODERN_REVISION } from '../../../revisions';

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
