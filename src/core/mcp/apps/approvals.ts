/** What an app may do only once the user has agreed. */

export interface Approval {
  id: number;
  kind: 'call' | 'link' | 'message';
  /** What "for this app" would allow: the tool's name, or the link's origin. */
  scope: string;
  /** The arguments, the link or the message. */
  detail: string;
  isDestructive?: boolean;
}

export type Decision = 'once' | 'always' | 'deny';

/** An app that polls would otherwise ask without end. */
const MAX_WAITING = 50;

const keyOf = ({ kind, scope }: Omit<Approval, 'id'>): string => `${kind} ${scope}`;

export class Approvals {
  readonly #waiting = new Map<Approval, (isAllowed: boolean) => void>();
  readonly #allowed = new Set<string>();
  readonly #onChange: () => void;
  #lastId = 0;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  /** Oldest first. */
  get waiting(): Approval[] {
    return [...this.#waiting.keys()];
  }

  async ask(request: Omit<Approval, 'id'>, withdrawn: AbortSignal): Promise<boolean> {
    if (this.#allowed.has(keyOf(request))) return true;
    if (this.#waiting.size >= MAX_WAITING) return false;
    const approval = { ...request, id: ++this.#lastId };
    withdrawn.addEventListener('abort', () => this.decide(approval.id, 'deny'));
    return new Promise((resolve) => {
      this.#waiting.set(approval, resolve);
      this.#onChange();
    });
  }

  decide(id: number, decision: Decision): void {
    const decided = this.waiting.find((approval) => approval.id === id);
    if (!decided) return;
    if (decision === 'always') this.#allowed.add(keyOf(decided));
    for (const [approval, resolve] of this.#waiting) {
      if (approval !== decided && !this.#allowed.has(keyOf(approval))) continue;
      this.#waiting.delete(approval);
      resolve(decision !== 'deny');
    }
    this.#onChange();
  }
}
