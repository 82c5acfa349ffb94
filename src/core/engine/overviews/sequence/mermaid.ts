import { secretsOf } from '../../../capture/masking/learned-secrets';
import type { Side } from '../../../capture/records';
import { contentsOf } from '../../../model/exchanges/frame-contents';
import { inert } from '../../../model/inert';
import type { State } from '../../../model/operations/states';
import { counted, joined, oneLine, byteSize } from '../../../model/phrases';
import type { Caption } from '../../../model/protocol';
import { frameCaption } from '../../../model/rows/captions';
import type { RowKind } from '../../../model/rows/row-index';
import { inSlices } from '../../../net/ports/time-slices';
import type { EngineContext } from '../../context';
import type { Ends, Lifeline } from './lifelines';

export const MERMAID_ARROWS = 200;
/** Mermaid draws no text longer than 50,000 characters, unless it is told to. */
const MAX_CHARACTERS = 48_000;
const LABEL_CHARACTERS = 80;

export interface Arrow extends Caption, Ends {
  kind: RowKind;
  /** Without one, it is a note. */
  from: Side | undefined;
  state: State | undefined;
  /** How many rows it stands for. Its caption is that of the last. */
  count: number;
}

const LINES: Partial<Record<RowKind, string>> = {
  request: '->>',
  response: '-->>',
  close: '--x',
  invalid: '--x',
};

/** Only what is known to be inert is left as it is. The rest becomes entity codes, which Mermaid shows as text. */
export const escaped = (text: string): string =>
  oneLine(inert(text), LABEL_CHARACTERS)
    .replace(/\p{C}/gu, '\ufffd')
    .replace(/[^\p{L}\p{N} .,_/=()?!'·×“”…\ufffd-]/gu, (character) => `#${character.codePointAt(0)};`);

function statement(
  { kind, from, label, summary, state, count, ...ends }: Arrow,
  ids: string[],
  mask: (text: string) => string,
): string {
  const times = count > 1 ? `${count.toLocaleString('en-US')} × ` : '';
  const text = escaped(times + mask(joined(label, state, summary))) || kind;
  const [client, server] = [ids[ends.client], ids[ends.server]];
  const line = LINES[kind] ?? '-)';
  if (from)
    return from === 'client' ? `${client}${line}${server}: ${text}` : `${server}${line}${client}: ${text}`;
  return `Note over ${kind === 'action' ? client : `${client},${server}`}: ${text}`;
}

/** A sequence diagram of as many of the arrows as fit. `rows` is how many there were to draw. */
export function mermaidText(
  lifelines: Lifeline[],
  arrows: Arrow[],
  rows: number,
  mask: (text: string) => string,
): string {
  const numbers = lifelines.map(({ ordinals }) => ordinals.map((ordinal) => ordinal + 1));
  // Callers that serve nobody come first.
  const ids = numbers.map(([first], index) => (first ? `S${first}` : `C${index ? index + 1 : ''}`));
  const lines = lifelines.map(
    ({ name }, index) =>
      `participant ${ids[index]} as ${escaped(`${numbers[index]!.join()} ${mask(name)}`.trim()) || 'Client'}`,
  );
  let [length, left] = [lines.join('\n  ').length, rows];
  for (const arrow of arrows) {
    const line = statement(arrow, ids, mask);
    length += line.length + 3;
    if (length > MAX_CHARACTERS) break;
    lines.push(line);
    left -= arrow.count;
  }
  if (left > 0)
    lines.push(`Note over ${ids[0]}: ${counted(left, 'more row')} left out. Narrow the filter to see them.`);
  return `${['sequenceDiagram', ...lines].join('\n  ')}\n`;
}

/** A larger payload is given by its size. */
const MAX_BYTES = 32_768;

/** Captions made from masked payloads, since a caption can cut a secret short and so hide it from the mask. */
export async function maskedCaptions(
  { capture, model, payloads, recorder }: EngineContext,
  rows: number[],
): Promise<{ captions: Caption[]; mask: (text: string) => string }> {
  const secrets = await secretsOf(capture, () => recorder.clock.nextTask());
  const isLarge = (row: number): boolean => model.rows.size(row) > MAX_BYTES;

  async function captionOf(row: number): Promise<Caption> {
    if (isLarge(row)) return { ...(await payloads.caption(row)), summary: byteSize(model.rows.size(row)) };
    const { frame } = (await payloads.read(row)) ?? {};
    if (!frame?.text) return payloads.caption(row);
    const rowClass = model.rows.classOf(row);
    const masked = { ...frame, text: secrets.text(frame.text) };
    const decoded = contentsOf(masked, rowClass.exchange!, rowClass.from!)[rowClass.item ?? 0];
    return frameCaption(masked, decoded ?? { type: 'empty' }, rowClass, payloads.protocolOf(row));
  }

  const captions: Caption[] = [];
  for await (const row of inSlices(rows, recorder.clock)) captions.push(await captionOf(row));
  return { captions, mask: (text) => secrets.text(text) };
}
