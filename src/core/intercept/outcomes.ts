/** What each action makes of one message, and what the outcomes of a frame's messages make of the frame. */
import { encodeUtf8 } from '../framing/bytes';
import type { Frame } from '../framing/frame';
import { INTERNAL_ERROR } from '../framing/json-rpc';
import { arrayText } from '../json/text';
import type { Intervention } from './api';
import { answerFor, emptyResponse, errorReply, jsonResponse, streamResponse } from './answers';
import { isBatch, opposite, type TappedMessage } from './message';
import type { Answer, OwnResponse, Verdict } from './wire';

export interface Outcome {
  id: string;
  action: Intervention['action'];
  reason: string;
  /** What goes on to the receiver. */
  texts: string[];
  /** It answers a request, or takes the place of a response. */
  answer?: Answer | undefined;
  /** It takes the place of the whole HTTP response. */
  response?: OwnResponse;
  headers?: Verdict['headers'];
}

const isRequest = ({ envelope }: TappedMessage): boolean => envelope?.type === 'request';

export function interventionOf(
  message: TappedMessage,
  { id, action, reason, texts, answer }: Outcome,
): Intervention {
  const { dir } = message;
  const answerDir = isRequest(message) ? opposite(dir) : dir;
  const delivered = [
    ...texts.map((text) => ({ dir, bytes: encodeUtf8(text) })),
    ...(answer?.texts ?? []).map((text) => ({ dir: answerDir, bytes: encodeUtf8(text) })),
  ];
  return { id, action, dir, reason, original: encodeUtf8(message.text), delivered };
}

/** Any fault but a delay. Where it makes no sense, the reason says what was done in its place. */
export function faultOutcome(message: TappedMessage, frame: Frame, fault: Omit<Outcome, 'texts'>): Outcome {
  const [name, argument] = fault.action.split(' ');
  const number = Number(argument);
  const isBody = frame.type === 'body';
  const noting = (remark: string, rest: Partial<Outcome>): Outcome => ({
    ...fault,
    texts: [],
    ...rest,
    reason: `${fault.reason} (${remark})`,
  });
  if (name === 'duplicate') {
    const texts = [message.text, message.text];
    if (!isBody) return { ...fault, texts };
    if (message.dir === 'out') return noting('the HTTP response to the copy is discarded', { texts });
    if (message.call && !message.call.a2a)
      return noting('as an event stream, since a body holds one message', { texts });
    return noting('sent once, since this response can hold only one message', { texts: [message.text] });
  }
  // A gRPC stream ends with a status of its own, which can stand for this one.
  const takesStatus = isBody || message.source.wire.isGrpc;
  if (name === 'status' && takesStatus) return { ...fault, texts: [], response: emptyResponse(number) };
  if (name !== 'status' && name !== 'error') return { ...fault, texts: [] };
  const reply =
    name === 'error'
      ? errorReply(number, 'A fault injected by Wirelens')
      : errorReply(INTERNAL_ERROR, `HTTP status ${number}, a fault injected by Wirelens`);
  const answer = answerFor(message, reply);
  if (!answer && message.http)
    return noting('as status 500, since this is not JSON-RPC', { response: emptyResponse(500) });
  if (!answer) return noting('dropped, since this message takes no answer', {});
  return name === 'error'
    ? { ...fault, texts: [], answer }
    : noting('as a JSON-RPC error, since no HTTP status can be sent here', { answer });
}

/**
 * Sends the answers that do not take the frame's own way, and returns what does. A message without an outcome passes
 * as it is. `owed` takes the answers to part of a batch, which join the server's answers to the rest.
 */
export function verdictOf(
  frame: Frame,
  messages: TappedMessage[],
  outcomes: (Outcome | undefined)[],
  owed: string[],
): Verdict | undefined {
  const last = outcomes.findLast(Boolean);
  if (!last) return undefined;
  const { dir, source } = messages[0]!;
  const { wire, carrier } = source;
  const verdict: Verdict = { intervention: last.id, texts: [], headers: last.headers, answer: last.answer };
  const cut = outcomes.find((outcome) => outcome?.action === 'cut');
  if (cut) {
    carrier?.wire.cut(cut.id);
    wire.cut(cut.id);
    return verdict;
  }
  const response = outcomes.find((outcome) => outcome?.response)?.response;
  if (response) return { ...verdict, response };

  const [passed, copies, answers]: [string[], string[], string[]] = [[], [], []];
  for (const [index, message] of messages.entries()) {
    const { texts = [message.text], answer } = outcomes[index] ?? {};
    passed.push(...texts.slice(0, 1));
    copies.push(...texts.slice(1));
    (isRequest(message) ? answers : passed).push(...(answer?.texts ?? []));
  }
  const framed = (texts: string[]): string[] =>
    isBatch(frame) && texts.length > 0 ? [arrayText(texts)] : texts;
  const isUnchanged =
    passed.length === messages.length && passed.every((text, index) => text === messages[index]!.text);
  const texts = isUnchanged ? [frame.text!] : framed(passed);
  const { answer } = last;

  if (frame.type !== 'body') {
    for (const text of framed(answers))
      wire.send(opposite(dir), text, last.id, source.endpoint?.href ?? wire.request.url);
    return { ...verdict, texts: [...texts, ...framed(copies)], event: answer?.event };
  }
  const responseOf = (sent: string[]): OwnResponse =>
    answer?.isStream
      ? streamResponse(sent)
      : jsonResponse(messages.length > 1 ? 200 : (answer?.status ?? 200), sent[0]!);
  if (dir === 'in') {
    if (copies.length > 0) return { ...verdict, response: streamResponse([...texts, ...copies]) };
    if (answer) return { ...verdict, response: responseOf(texts) };
    return {
      ...verdict,
      texts,
      response: texts.length === 0 && last.action === 'abandon' ? streamResponse([]) : undefined,
    };
  }

  for (const text of framed(copies)) wire.send('out', text, last.id);
  if (carrier) for (const text of framed(answers)) carrier.wire.send('in', text, last.id);
  else if (texts.length > 0) owed.push(...answers);
  if (texts.length > 0) return { ...verdict, texts };
  if (answers.length > 0 && !carrier) return { ...verdict, response: responseOf(framed(answers)) };
  // A lost message is acknowledged like any other, unless the response itself was to answer it.
  if (carrier || messages.every((message) => message.envelope && !isRequest(message)))
    return { ...verdict, response: emptyResponse(202) };
  return { ...verdict, response: last.action === 'abandon' ? streamResponse([]) : undefined };
}
