import { secretsOf } from '../../capture/masking/learned-secrets';
import type { Secrets } from '../../capture/masking/secrets';
import { redacted } from '../../formats/snippets/redaction';
import { asCurl, asFetch, type SnippetRequest } from '../../formats/snippets/write';
import { withCurrentCredentials } from '../../net/credentials';
import { UsageError } from '../../net/usage-error';
import { exchangeOf, requestAsSent, type EngineContext } from '../context';

export type Language = 'curl' | 'fetch';

export interface Copy {
  text: string;
  /** The names of the headers, parameters and keys whose values were masked. */
  leftOut: string[];
}

export interface CopyApi {
  /** A row's payload, or its request as a snippet, without secrets. */
  maskedCopy(row: number, form: 'payload' | Language): Promise<Copy>;
  /** The masked payload as a file, so that the page never has to hold its text. */
  maskedFile(row: number): Promise<{ file: Blob; leftOut: string[] }>;
  maskedText(text: string): Promise<Copy>;
  snippet(row: number, language: Language, withCredentials: boolean): Promise<string>;
}

const WRITERS = { curl: asCurl, fetch: asFetch };

/** `write` masks a text with all the secrets that the capture has shown. */
export async function maskedBy(
  { capture, recorder }: EngineContext,
  write: (secrets: Secrets) => string | Promise<string>,
): Promise<Copy> {
  const secrets = await secretsOf(capture, () => recorder.clock.nextTask());
  const text = await write(secrets);
  return { text, leftOut: [...new Set(secrets.masked.map(({ name }) => name))] };
}

export function copyApi(context: EngineContext): CopyApi {
  const { payloads, active } = context;

  async function requestOf(row: number): Promise<SnippetRequest & { connection: string }> {
    const exchange = exchangeOf(context, row);
    if (exchange.request.method === 'SEND')
      throw new UsageError(
        'This went over a socket, stdio or an app’s frame, which curl and fetch cannot do.',
      );
    return requestAsSent(context, exchange);
  }

  const maskedCopy = (row: number, form: 'payload' | Language): Promise<Copy> =>
    maskedBy(context, async (secrets) =>
      form === 'payload'
        ? secrets.text(await payloads.text(row))
        : WRITERS[form](redacted(await requestOf(row), secrets)),
    );

  return {
    maskedCopy,
    maskedText: (text) => maskedBy(context, (secrets) => secrets.text(text)),
    async maskedFile(row) {
      const { text, leftOut } = await maskedCopy(row, 'payload');
      return { file: new Blob([text], { type: 'application/octet-stream' }), leftOut };
    },
    async snippet(row, language, withCredentials) {
      if (!withCredentials) return (await maskedCopy(row, language)).text;
      const request = await requestOf(row);
      const live = active.get(request.connection)?.live;
      return WRITERS[language](live ? withCurrentCredentials(live, request) : request);
    },
  };
}
