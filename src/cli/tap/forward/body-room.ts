/** Each connection may have a body that waits for the rules, so all of a process's share one limit. */
import { Changes } from '../../../core/engine/changes';

/** A `small` body is read whatever else waits, so that a cancel always gets through. */
export const BODY_ROOM = { total: 128e6, small: 64_000 };

/** Those of bodies that are not small, oldest first. */
const places: BodyPlace[] = [];
const changes = new Changes();

const isFull = (some: BodyPlace[]): boolean =>
  some.reduce((sum, { size }) => sum + size, 0) > BODY_ROOM.total;

/** The room that one body takes, from its first bytes until the rules have let it go. */
export class BodyPlace {
  size = 0;
  isWhole = false;
  #hasWaited = false;

  growsPastRoom(size: number): boolean {
    if (size <= BODY_ROOM.small) return false;
    if (this.size === 0) places.push(this);
    this.size = size;
    return this.#mustWait;
  }

  /** Resolves once more of the body may be read. */
  async room(onFirstWait: () => void): Promise<void> {
    if (!this.#hasWaited) onFirstWait();
    this.#hasWaited = true;
    for (let version = -1; this.#mustWait;) version = await changes.after(version);
  }

  complete(): void {
    this.isWhole = true;
    changes.announce();
  }

  leave(): void {
    if (this.size === 0) return;
    places.splice(places.indexOf(this), 1);
    this.size = 0;
    changes.announce();
  }

  /** The oldest unfinished body goes on unless whole ones fill the room, or unfinished ones could wait for each other. */
  get #mustWait(): boolean {
    const isOldest = places.find(({ isWhole }) => !isWhole) === this;
    return isFull(isOldest ? places.filter(({ isWhole }) => isWhole) : places);
  }
}
