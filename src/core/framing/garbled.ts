/** Finds the answers in text that could not be read as messages, and says what is wrong with each. A log line is none. */
import { isKnownCoding } from '../capture/headers';
import { isBlanked, ONLY_ZEROS } from '../capture/masking/stand-ins';
import { parseJson } from '../json/parse';
import type { Framing } from './framers';
import { readLooseObject, type LooseObject, type Slip } from './loose-json';

export interface Flaw {
  /** Completes "The answer cannot be read: …". */
  problem: string;
  fix: string;
  /** The Content-Type may be what is wrong, and not the body. */
  isMislabelled?: boolean;
  /** The rest of it may still come. */
  isPartial?: boolean;
}

export interface GarbledAnswer extends Flaw {
  id: string | undefined;
  /** Words introduce it on stdout, so it may only be quoted in a log. */
  mayBeLog?: boolean;
}

export interface Surroundings {
  framing: Framing;
  /** Only an answer can stand here, so it need not look like JSON-RPC. */
  isExpected?: boolean;
  /** More bytes may follow. */
  isOpen?: boolean;
  mediaType?: string | undefined;
  /** Its Content-Encoding. */
  coding?: string;
}

const USE_A_LIBRARY = 'Write each message with a JSON library, such as json.dumps or JSON.stringify.';
const ONE_A_LINE = 'Write each message on one line, end it with a line feed, and flush stdout.';
const ONE_AN_EVENT = 'Send each message as “data:”, its JSON on one line, and a blank line.';
const FIT_THE_TYPE = 'Send events as text/event-stream, and one JSON message as application/json.';

export const NOT_UTF8: Flaw = {
  problem: 'it has bytes that are not UTF-8, perhaps Windows-1252',
  fix: 'Have the server write UTF-8: for Python, set PYTHONUTF8=1.',
};

const ENVELOPE_START = /\{\s*["']?(jsonrpc|id|result|error)["']?\s*[:=]/g;
const ANY_START = /(?<=^\s{0,9})\{/gm;
/** The TypeScript SDK writes the id last, so this is all that marks a result of its own that was cut off. */
const RESULT_START = /^\{"result":\{"(content|contents|messages|tools|resources|prompts|protocolVersion)"/;
/** A log introduces what it quotes, as in "sending: ". "Loading... " and "50%" are only left over from a line that never ended. */
const INTRODUCES = /[^\s}.…!%]\s*$/;
/** The first bytes of each, as they read in UTF-8. */
const COMPRESSIONS = { gzip: '\x1f\ufffd\b', deflate: 'x\ufffd', zstd: '(\ufffd/\ufffd' };
/** JSON or SSE, which clients read whatever the Content-Encoding says. */
const PLAIN_START = /^\s*([{["]|(data|event|id|retry)?:|$)/;
/** Each object that never closes costs a pass over the rest of the text. */
const MAX_UNCLOSED = 20;

export function garbledAnswersIn(raw: string, where: Surroundings): GarbledAnswer[] {
  // A page of documentation may show an answer.
  if (/^\s*<(!doctype|html)/i.test(raw)) return [];
  const compression = compressionFlaw(raw, where.coding ?? '');
  if (isBlanked(raw)) {
    const { problem = 'it was not UTF-8 text', fix = 'Send it uncompressed, in UTF-8.' } = compression ?? {};
    return [{ id: undefined, problem: `${problem}. ${ONLY_ZEROS}`, fix }];
  }
  if (compression) return [{ id: undefined, ...compression }];
  // In UTF-16, each character of JSON's own syntax has a zero byte beside it.
  if (raw.includes('{\0')) {
    const fix = 'Write UTF-8. In PowerShell and .NET, set Console.OutputEncoding.';
    const narrow = raw.replaceAll('\0', '').replace(/^\ufffd+/gm, '');
    return idsIn(narrow, where).map((id) => ({ id, problem: 'it is in UTF-16, and not UTF-8', fix }));
  }
  if (/^(data: ?)?"\{\\"/m.test(raw)) {
    const [problem, fix] = ['it is JSON inside a JSON string', 'Serialize each message only once.'];
    return idsIn(raw.replaceAll('\\"', '"'), where).map((id) => ({ id, problem, fix }));
  }
  return Array.from(answersIn(raw, where)).flatMap((answer) => {
    const flaw = flawOf(answer, where);
    const mayBeLog = where.framing === 'lines' && INTRODUCES.test(lineBefore(raw, answer.start));
    return flaw ? { ...flaw, id: idOf(answer), mayBeLog } : [];
  });
}

function compressionFlaw(raw: string, declared: string): Flaw | undefined {
  if (!isKnownCoding(declared) && !PLAIN_START.test(raw)) {
    const problem = `its Content-Encoding is “${declared.slice(0, 40)}”, which Wirelens does not read`;
    return { problem, fix: 'Send it uncompressed, or in gzip, deflate, br or zstd.' };
  }
  const [coding] = Object.entries(COMPRESSIONS).find(([, start]) => raw.startsWith(start)) ?? [];
  if (!coding) return undefined;
  const fix = 'Send it uncompressed, or over HTTP name the coding in Content-Encoding.';
  return { problem: `it is compressed with ${coding}, which was not declared`, fix };
}

interface Answer extends LooseObject {
  /** All of the text, in which it begins at `start`. */
  raw: string;
  start: number;
  /** Its own text, without the field names of SSE. */
  text: string;
}

const idOf = ({ members }: LooseObject): string | undefined =>
  /^(null|None|)$/.test(members.get('id') ?? '') ? undefined : members.get('id');

const idsIn = (raw: string, where: Surroundings): (string | undefined)[] =>
  Array.from(answersIn(raw, where), idOf);

function* answersIn(raw: string, { framing, isExpected }: Surroundings): Generator<Answer> {
  const isJsonRpc = /jsonrpc|\{"result"/.test(raw);
  if (!isJsonRpc && !isExpected) return;
  // Spaces take the field name's place, so that offsets hold in both texts.
  const plain = framing === 'lines' ? raw : raw.replace(/^data:/gm, '     ');
  const starts = new RegExp(isJsonRpc ? ENVELOPE_START : ANY_START);
  for (let unclosed = 0, match; unclosed < MAX_UNCLOSED && (match = starts.exec(plain));) {
    const start = match.index;
    const object = readLooseObject(plain, start);
    const { members, end } = object;
    if (end === undefined) unclosed++;
    else starts.lastIndex = end;
    const text = plain.slice(start, end);
    const hasOutcome = members.has('result') || members.has('error');
    const isAlone = lineBefore(plain, start).trim() === '';
    const isBare = members.has('id') && members.size === 2 && end !== undefined && isAlone;
    const isAnswer = members.has('jsonrpc')
      ? hasOutcome || isBare
      : (isAlone && end === undefined && RESULT_START.test(text)) || (isExpected && !isJsonRpc);
    if (isAnswer) yield { ...object, raw, start, text };
    if (isAnswer && !isJsonRpc) return;
  }
}

/** Only so much of it is looked at, since a line can be very long. */
const lineBefore = (text: string, offset: number): string =>
  text
    .slice(Math.max(offset - 200, 0), offset)
    .split('\n')
    .at(-1)!
    .replace('\ufeff', '');

function flawOf(answer: Answer, where: Surroundings): Flaw | undefined {
  const { text, end, slip, members } = answer;
  const isWhole = end !== undefined;
  if (slip && (isWhole || slip.kind !== 'line break')) return slipFlaw(slip);
  if (!isWhole) return cutFlaw(answer, where);
  const parsed = parseJson(text);
  if (!parsed.ok) return { problem: `it is not JSON (${parsed.problem})`, fix: USE_A_LIBRARY };
  if (members.has('jsonrpc') && !members.has('result') && !members.has('error')) {
    const fix = 'Send a result, if only {}. Serializers leave out one that is undefined.';
    return { problem: 'it has neither a result nor an error', fix };
  }
  return framingFlaw(answer, where);
}

function slipFlaw({ kind, token, key }: Slip): Flaw {
  if (kind === 'not a number') {
    const fix = 'Send null or a string instead. In Python, json.dumps(…, allow_nan=False) finds such values.';
    return { problem: `“${key}” is ${token}, which JSON does not have`, fix };
  }
  const problem =
    kind === 'line break'
      ? `the string in “${key}” has a raw line break, which JSON writes as \\n`
      : 'it is not JSON, but an object as Python or JavaScript prints it';
  return { problem, fix: USE_A_LIBRARY };
}

const SEVERAL_LINES: Flaw = { problem: 'it is spread over several lines', fix: ONE_A_LINE };

function cutFlaw({ text }: Answer, { framing, isOpen }: Surroundings): Flaw | undefined {
  if (framing === 'lines' && /^\{\r?\n/.test(text)) return SEVERAL_LINES;
  // A plain body says itself when it is over.
  if (isOpen && framing === 'body') return undefined;
  const isPartial = isOpen && !(framing === 'lines' ? /\n/ : /\n\r?\n/).test(text);
  const fix = 'Write the whole message, and flush it. Look for a limit on its size, or an unescaped quote.';
  return { problem: 'it is cut off before its JSON ends', fix, isPartial };
}

/** What is wrong around an answer whose own JSON is fine. */
function framingFlaw({ raw, start, end, text }: Answer, where: Surroundings): Flaw | undefined {
  const { framing, isOpen, mediaType } = where;
  const before = lineBefore(raw, start);
  const after = raw.slice(end, end! + 200);
  const isData = framing !== 'lines' && before.startsWith('data:');
  const beside = (isData ? before.slice('data:'.length) : before) + after.split('\n')[0]!;
  if (/content-length: *\d+\s+(content-type:.*\s+)?$/i.test(raw.slice(Math.max(start - 200, 0), start)))
    return { problem: 'it has a Content-Length header, as in the Language Server Protocol', fix: ONE_A_LINE };
  if (framing === 'body' && isData) {
    const problem = `it is an event stream, but is labelled ${mediaType || 'with no Content-Type'}`;
    return { problem, fix: FIT_THE_TYPE, isMislabelled: true };
  }
  if (framing === 'sse') {
    if (!isData) {
      const problem = 'it is labelled text/event-stream, but no “data:” stands before its JSON';
      return { problem, fix: FIT_THE_TYPE, isMislabelled: true };
    }
    if (/\n(?!data:)/.test(raw.slice(start, end)))
      return { problem: 'only its first line begins with “data:”', fix: ONE_AN_EVENT };
    if (beside.trim() === '' && !/^.*\r?\n\r?\n/.test(after))
      return { problem: 'its event is unterminated, as no blank line follows it', fix: ONE_AN_EVENT };
  }
  if (framing === 'lines' && text.includes('\n')) return SEVERAL_LINES;
  if (framing === 'lines' && isOpen && !raw.includes('\n', end))
    return { problem: 'no line feed ends it', fix: ONE_A_LINE };
  if (framing === 'body' && raw.trim().length === text.length)
    return isOpen ? { problem: 'its response never ends', fix: 'End the response.' } : undefined;
  if (beside.trim() !== '' && !/^\s*[{}]|\}\s*$/.test(beside)) {
    const fix = `Send nothing but the message${framing === 'lines' ? ', and write logs to stderr' : ''}.`;
    return { problem: 'other text is on the same line', fix };
  }
  const unit = { lines: 'line', sse: 'event', body: 'body' }[framing as string] ?? 'frame';
  return { problem: `it shares its ${unit} with something else`, fix: `Send one message in each ${unit}.` };
}

const CANNOT_BE_READ = 'The answer cannot be read: ';

export const flawText = ({ problem, fix }: Flaw): string => `${CANNOT_BE_READ}${problem}. ${fix}`;

export const isFlawText = (text: string): boolean => text.startsWith(CANNOT_BE_READ);
