/** Points an entry's URL at a local port, and back. Only the origin changes, so variables and keys stay with the client. */
import type { JsonObject } from '../../../json/values';
import { webUrl } from '../../../net/address';
import { UsageError } from '../../../net/usage-error';
import { URL_KEYS } from '../entry';
import { placeholdersIn } from '../placeholders';
import type { ConfigText, Edit, Range } from './config-text';

/** What a local port stands for. */
export interface PortTarget {
  /** The server's address, without its query. */
  server: string;
  /** Its origin as the config spelled it, with any escapes. */
  written: string;
}

export type Ports = ReadonlyMap<number, PortTarget>;

/** Below the ports that a system hands out by itself. */
export const [FIRST_PORT, LAST_PORT] = [17_320, 17_499];

/** In a string's source: the opening quotes, and then the origin. */
const ORIGIN =
  /^(["']+\s*)((http|ws)s?:(?:\\?\/){2}(?:[\p{L}\d._-]+|\[[\da-f:.]+\])(?::\d+)?)(?=\\?\/|[?#"'\s])/iu;
const LOCAL = /^(?:http|ws):(?:\\?\/){2}127\.0\.0\.1:(\d+)$/;

export class ServerAddress {
  readonly #url: unknown;
  readonly #origin: { range: Range; written: string; scheme: string } | undefined;

  constructor(config: ConfigText, path: string[], entry: JsonObject) {
    const key = URL_KEYS.find((candidate) => entry[candidate])!;
    const { value } = config.member(...path, key);
    const [, quotes = '', written, scheme = ''] = ORIGIN.exec(config.slice(value)) ?? [];
    const start = value[0] + quotes.length;
    this.#url = entry[key];
    if (written)
      this.#origin = { range: [start, start + written.length], written, scheme: scheme.toLowerCase() };
  }

  /** The port that it points at, if `wrap` could have given that out. */
  get port(): number | undefined {
    const port = Number(LOCAL.exec(this.#origin?.written ?? '')?.[1]);
    return port >= FIRST_PORT && port <= LAST_PORT ? port : undefined;
  }

  /** Throws if only the client can know where the server is. */
  get target(): PortTarget {
    const text = String(this.#url)
      .trim()
      .replace(/[?#].*/s, '');
    const [placeholder] = placeholdersIn(text);
    const url = this.#origin && webUrl(placeholder ? text.slice(0, text.indexOf(placeholder)) : text);
    if (!url)
      throw new UsageError(
        'Its URL must start with a scheme and a host, with no variable or password in them.',
      );
    return { server: url.href, written: this.#origin!.written };
  }

  wrap(port: number): Edit[] {
    const { range, scheme } = this.#origin!;
    return [[...range, `${scheme}://127.0.0.1:${port}`]];
  }

  unwrap({ written }: PortTarget): Edit[] {
    return [[...this.#origin!.range, written]];
  }
}
