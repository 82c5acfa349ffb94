import { Json } from '../json/json';
import { asObject } from '../json/values';
import { UsageError } from '../net/usage-error';
import { readCaptureFile } from './capture-file/read';
import { FORMAT } from './capture-file/versions';
import { isAgentCard } from './detect-protocol';
import { readHar } from './har/read';
import { openFile, type OpenFile } from './input/open-file';
import { NOT_TEXT } from './input/text';
import { withinLimit } from './input/size-limit';
import type { Recording } from './recording';
import { classifyBody, startsLikeStream } from './saved/classify-body';
import { STATUS_LINE } from './saved/http-head';
import { readJsonRpcLines } from './saved/json-rpc-lines';
import { readSavedResponse } from './saved/response';

export { requireWithinLimit } from './input/size-limit';

type Read = (file: OpenFile, remarks: string[]) => Promise<Recording> | Recording;

const hasAny = (object: object, ...keys: string[]): boolean => keys.some((key) => Object.hasOwn(object, key));

const refuse = (message: string) => (): never => {
  throw new UsageError(message);
};

/** A file is read as the first format that it fits. If it fits none, it may still be JSON-RPC lines. */
const FORMATS: [fits: (file: OpenFile) => boolean, read: Read][] = [
  [({ text, isWhole }) => isWhole && text === '', refuse('The file is empty.')],
  [({ members }) => members.format === FORMAT, (file, remarks) => readCaptureFile(file.bytes, remarks)],
  [
    ({ members }) => hasAny(asObject(members.log), 'entries', 'creator', 'pages'),
    (file, remarks) => readHar(file.bytes, remarks),
  ],
  [({ text }) => STATUS_LINE.test(text), readSavedResponse],
  [({ text }) => startsLikeStream(text), readSavedResponse],
  [isOneResponse, readSavedResponse],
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
      'This is an MCP client’s configuration, not a capture. To connect to its servers, paste it into the address field, or run `wirelens --config FILE`.',
    ),
  ],
  [
    ({ members }) => typeof members.at === 'number' && hasAny(members, 'connection', 'exchange'),
    refuse('This capture has lost its first line, which names its format version.'),
  ],
];

/** Whether the file is one JSON body, as `curl` prints it: an agent card, a task or a tool's result. */
function isOneResponse({ head, text, isWhole, members }: OpenFile): boolean {
  if (!isWhole || !Json.tryParse(text) || hasAny(members, 'method')) return false;
  return classifyBody(head, false).isOperation || isAgentCard(Json.of(members, text));
}

/**
 * Recognises a file by its content, and throws a UsageError if there is nothing in it to show. After that, damage only
 * adds remarks: reading throws only if `bytes` fails, passes the size limit, or is invalid UTF-16. The chunks of `bytes`
 * are kept, so it must not reuse their memory.
 */
export async function readRecording(bytes: AsyncIterable<Uint8Array>): Promise<Recording> {
  const remarks: string[] = [];
  const opened = await openFile(bytes, () =>
    remarks.push('The compressed data is cut off or damaged, so part of the file may be missing or wrong.'),
  );
  const file = { ...opened, bytes: withinLimit(opened) };
  try {
    if (file.text === '' && remarks.length > 0)
      throw new UsageError('The file is compressed, and too damaged to unpack.');
    const read = FORMATS.find(([fits]) => fits(file))?.[1];
    const recording = await (read ? read(file, remarks) : readJsonRpcLines(file.bytes, remarks));
    if (recording) return recording;
    throw new UsageError(whyUnreadable(file));
  } catch (error) {
    await file.close();
    throw error;
  }
}

function whyUnreadable({ text }: OpenFile): string {
  if (text.startsWith('PK\x03\x04')) return 'This is a zip archive. Unpack it, and open the file inside.';
  // The last character may merely be cut in two where the file's start ends.
  if (text.includes('\0') || text.slice(0, -1).includes('\uFFFD')) return NOT_TEXT;
  return 'This is not a file that Wirelens reads. It opens its own captures, HAR, JSON-RPC lines, and saved output of `curl -N` or `curl -i`.';
}
