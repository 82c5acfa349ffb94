import { Json } from '../json/json';
import { asObject } from '../json/values';
import { UsageError } from '../net/usage-error';
import { readCaptureFile } from './capture-file/read';
import { FORMAT } from './capture-file/versions';
import { isAgentCard } from './detect-protocol';
import { readHar } from './har/read';
import { OPENING_BYTES, openingOf, type Opening } from './input/opening';
import { peek, type Peeked } from './input/peek';
import { plainBytes } from './input/plain-bytes';
import { withinLimit } from './input/size-limit';
import type { Recording } from './recording';
import { classifyBody, startsLikeStream } from './saved/classify-body';
import { STATUS_LINE } from './saved/http-head';
import { readJsonRpcLines } from './saved/json-rpc-lines';
import { readSavedResponse } from './saved/response';

export { requireWithinLimit } from './input/size-limit';

type Read = (file: Peeked, remarks: string[]) => Promise<Recording> | Recording;

const hasAny = (object: object, ...keys: string[]): boolean => keys.some((key) => Object.hasOwn(object, key));

const refuse = (message: string) => (): never => {
  throw new UsageError(message);
};

/** The first that fits is taken. What fits none may still be JSON-RPC lines. */
const FORMATS: [fits: (opening: Opening, file: Peeked) => boolean, read: Read][] = [
  [({ text, isWhole }) => isWhole && text === '', refuse('The file is empty.')],
  [({ members }) => members.format === FORMAT, (file, remarks) => readCaptureFile(file.bytes, remarks)],
  [
    ({ members }) => hasAny(asObject(members.log), 'entries', 'creator', 'pages'),
    (file, remarks) => readHar(file.bytes, remarks),
  ],
  [({ text }) => STATUS_LINE.test(text), readSavedResponse],
  [({ text }) => startsLikeStream(text), readSavedResponse],
  [isOneAnswer, readSavedResponse],
  [
    ({ members }) => hasAny(members, 'resourceSpans', 'resourceLogs', 'resourceMetrics'),
    refuse(
      'This is an OTLP export, which holds no messages. Open it in a trace viewer, or open the capture that it was made from.',
    ),
  ],
  [
    ({ members }) =>
      hasAny(members, 'mcpServers', 'servers', 'mcp.servers') || hasAny(asObject(members.mcp), 'servers'),
    refuse(
      'This is an MCP client’s configuration, not a capture. Paste it into the address field to connect to its servers.',
    ),
  ],
  [
    ({ members }) => typeof members.at === 'number' && hasAny(members, 'connection', 'exchange'),
    refuse('This capture has lost its first line, which names its format version.'),
  ],
];

/** What `curl` printed of a JSON body: a card, a task or a tool's result. */
function isOneAnswer({ text, isWhole, members }: Opening, file: Peeked): boolean {
  if (!isWhole || !Json.tryParse(text) || hasAny(members, 'method')) return false;
  return classifyBody(file.head, false).isOperation || isAgentCard(Json.of(members, text));
}

/**
 * Recognises a file by its content, and throws a UsageError if there is nothing in it to show. From then on,
 * only a failure of `bytes`, or too many of them, can throw. Its chunks are kept, so it must not reuse their memory.
 */
export async function readRecording(bytes: AsyncIterable<Uint8Array>): Promise<Recording> {
  const remarks: string[] = [];
  const file = await peek(plainBytes(bytes, remarks), OPENING_BYTES);
  try {
    const opening = openingOf(file);
    if (opening.text === '' && remarks.length > 0)
      throw new UsageError('The file is compressed, and too damaged to unpack.');
    file.bytes = withinLimit(file.bytes, opening);
    const read = FORMATS.find(([fits]) => fits(opening, file))?.[1];
    const recording = await (read ? read(file, remarks) : readJsonRpcLines(file.bytes, remarks));
    if (recording) return recording;
    throw new UsageError(
      opening.text.startsWith('PK\x03\x04')
        ? 'This is a zip archive. Unpack it, and open the file inside.'
        : 'This is not a file that Wirelens reads. It opens its own captures, HAR, JSON-RPC lines, and saved output of `curl -N` or `curl -i`.',
    );
  } catch (error) {
    await file.close();
    throw error;
  }
}
