/** A version counter that readers can wait on. A slow reader gets fewer wake-ups, never a backlog. */
export class Changes {
  #version = 0;
  #waiters: (() => void)[] = [];

  get version(): number {
    return this.#version;
  }

  announce(): void {
    this.#version++;
    if (this.#waiters.length > 0) for (const wake of this.#waiters.splice(0)) wake();
  }

  async after(seen: number): Promise<number> {
    if (seen === this.#version) await new Promise<void>((resolve) => this.#waiters.push(resolve));
    return this.#version;
  }
}
