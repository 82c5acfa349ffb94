import { standInIn } from '../../capture/masking/find-stand-in';
import { escapeRegExp } from '../../capture/masking/rules/patterns';
import { decodeUtf8 } from '../../framing/bytes';
import { clip } from '../../model/phrases';
import type { Notice } from '../notices';
import type { HttpRequest } from '../ports';
import { UsageError } from '../usage-error';

export const whyMasked = (standIn: string): string =>
  `“${clip(standIn, 40)}” stands in for a value that was masked, so nothing was sent. Enter the true value.`;

export const STAND_IN_NOTICE = 'stand-in';

/** Each costs a pass over every text that is checked. */
const MAX_ALLOWED = 50;

export const textsOf = ({ url, headers, body = '' }: HttpRequest): string[] => [
  url,
  ...headers.map(([name, value]) => `${name}: ${value}`),
  typeof body === 'string' ? body : decodeUtf8(body),
];

/** Keeps stand-ins for masked values from reaching a server, which would take them for the real thing. */
export class StandInGuard {
  readonly #allowed = new Set<string>();
  readonly #notify: (notice: Notice) => void;
  readonly #shortKeys: () => string[];

  constructor(notify: (notice: Notice) => void, shortKeys: () => string[]) {
    this.#shortKeys = shortKeys;
    this.#notify = notify;
  }

  /** Returns the reason why the request must not be sent, or undefined if it may be. */
  refusal(request: HttpRequest): string | undefined {
    return this.#refusal(textsOf(request));
  }

  /** Refuses the user's input before it becomes an operation or an action. */
  check(...texts: (string | undefined)[]): void {
    const refusal = this.#refusal(texts);
    if (refusal) throw new UsageError(refusal);
  }

  /** Allows what only looks like a stand-in in a text that was never masked. */
  allowThoseIn(text: string): void {
    for (let found; this.#allowed.size < MAX_ALLOWED && (found = this.#firstIn(text));)
      this.#allowed.add(found);
  }

  #refusal(texts: (string | undefined)[]): string | undefined {
    for (const text of texts) {
      const standIn = text && this.#firstIn(text);
      if (!standIn) continue;
      // The text may only look like a stand-in, so the user can allow it.
      this.#notify({
        text: `A request was not sent, because “${clip(standIn, 40)}” looks like a masked value. If you mean exactly that text, allow it and send again.`,
        choices: [{ label: 'Allow this text', take: () => this.#allowed.add(standIn) }],
      });
      return whyMasked(standIn);
    }
    return undefined;
  }

  #firstIn(text: string): string | undefined {
    // MASKED-7 does not allow MASKED-71.
    for (const allowed of this.#allowed)
      text = text.replace(new RegExp(`${escapeRegExp(allowed)}(?!\\d)`, 'g'), '');
    const standIn = standInIn(text, this.#shortKeys());
    return standIn && !this.#allowed.has(standIn) ? standIn : undefined;
  }
}
