/** The recorded calls that a visitor can make with one click. */
import { DISTINCT } from '../capture/masking/stand-ins';
import { Json } from '../json/json';
import { withMembers } from '../json/text';
import { isRetry } from '../mcp/results';
import { oneLine } from '../model/phrases';
import type { Key } from './call-index';
import { mayAsk } from './mcp/protocol';
import type { Asked } from './protocol';
import type { Script } from './script';

export interface Example {
  label: string;
  /** What the recorded client answered, or steered it with. */
  replies: string[];
  /** It was recorded only as canceled or steered. */
  isUnfinished: boolean;
  call: { text: string } | { method: string; params: string };
}

/** A mock, as the page shows it. */
export interface MockView {
  address: string;
  examples: Example[];
  /** What was odd about the file, or left out. */
  remarks: string[];
}

const MAX_EXAMPLES = 24;
const MAX_REPLIES = 3;

/** The text of a message that has nothing else. */
function textIn({ args }: Key): string | undefined {
  const text = Json.parse(args).get('message').get('parts').at(0).get('text').string;
  return JSON.stringify(JSON.parse(args)) === JSON.stringify({ message: { parts: [{ text }] } })
    ? text
    : undefined;
}

const valuesText = (values: Json): string =>
  values.keys.map((key) => `${key}=${values.get(key).string ?? values.get(key).text}`).join(' ');

function replyText(input: Key): string | undefined {
  const args = Json.parse(input.args);
  const [round] = args.get('inputResponses').keys;
  const answer = round === undefined ? args : args.get('inputResponses').get(round);
  const action = answer.get('action').string;
  return action === undefined ? textIn(input) : valuesText(answer.get('content')) || action;
}

function callOf(asked: Asked): Pick<Example, 'label' | 'call'> | undefined {
  const { method, params, role, args } = asked;
  if (role !== 'open' || isRetry(params) || DISTINCT.test(args)) return undefined;
  const text = textIn(asked);
  if (text !== undefined) return { label: oneLine(text, 60), call: { text } };
  // An app's own source is read when the app is run.
  if (!mayAsk(method) || params.get('uri').string?.startsWith('ui://')) return undefined;
  const name = params.get('name').string ?? params.get('uri').string;
  const label = oneLine(`${name} ${valuesText(params.get('arguments'))}`, 60);
  return { label, call: { method, params: withMembers(params.text, { _meta: undefined }) } };
}

export function examplesIn({ takes, openings, unfinished }: Script): Example[] {
  const examples = new Map<object, Example>();
  for (const { opening, inputs } of takes) {
    if (opening.steps.at(-1)?.type === 'error') continue;
    const key = openings.find(opening.asked)!;
    const call = examples.size < MAX_EXAMPLES && !examples.has(key) && callOf(opening.asked);
    if (call) examples.set(key, { ...call, replies: [], isUnfinished: unfinished.has(key) });
    const replies = examples.get(key)?.replies;
    const reply = inputs
      .flatMap((input) => replyText(input.key) ?? [])
      .map((text) => oneLine(text, 60))
      .join(', then ');
    if (reply && replies && replies.length < MAX_REPLIES && !replies.includes(reply)) replies.push(reply);
  }
  return [...examples.values()];
}
