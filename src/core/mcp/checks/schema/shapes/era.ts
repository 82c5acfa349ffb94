import { MODERN_REVISION } from '../../../revisions';

/** Picks out what one revision has. Each method gives back its parts, or none, to be spread among others. */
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
