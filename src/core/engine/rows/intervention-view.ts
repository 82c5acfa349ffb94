import type { InterventionKind, MessageDirection } from '../../capture/records';
import { ChangeCollector, type ChangeList } from '../../diff/changes';
import { decodeUtf8 } from '../../framing/bytes';
import { Json } from '../../json/json';
import { prettyPrint } from '../../json/text';
import { deedOf } from '../../model/interventions/wording';
import { sliceBreaks } from '../../net/ports/time-slices';
import { without } from '../compare/fresh';
import { collectChanges } from '../compare/values';
import type { EngineContext } from '../context';
import { parseContent } from '../results/sections';

export interface MessageView {
  dir: MessageDirection;
  /** Indented if it is JSON. */
  text: string;
  isCut: boolean;
  raw: { bytes: Uint8Array; start: number; size: number };
}

export interface InterventionView {
  kind: InterventionKind;
  deed: string;
  reason: string;
  original: MessageView;
  delivered: (MessageView & { isUnchanged: boolean })[];
  /** Between the original and what its receiver got in its place, if that is something else. */
  changes: ChangeList | undefined;
}

const TEXT_CHARACTERS = 30_000;
const RAW_BYTES = 16_384;

function messageView(dir: MessageDirection, bytes: Uint8Array, text: string): MessageView {
  const shown = text.slice(0, TEXT_CHARACTERS);
  return {
    dir,
    text: Json.tryParse(text) ? prettyPrint(shown) : shown,
    isCut: shown.length < text.length,
    raw: { bytes: bytes.slice(0, RAW_BYTES), start: 0, size: bytes.length },
  };
}

export async function interventionView(context: EngineContext, row: number): Promise<InterventionView> {
  const intervention = context.model.rows.classOf(row).intervention!;
  const { kind, dir, reason } = intervention;
  const { original, delivered } = await context.payloads.ofIntervention(intervention);
  const text = decodeUtf8(original);
  const sent = delivered.map((message) => ({ ...message, text: decodeUtf8(message.bytes) }));
  const substitute =
    kind === 'cancel' ? undefined : sent.find((each) => each.dir === dir && each.text !== text);
  return {
    kind,
    reason,
    deed: deedOf(intervention),
    original: messageView(dir, original, text),
    delivered: sent.map((each) => ({
      ...messageView(each.dir, each.bytes, each.text),
      isUnchanged: each.text === text,
    })),
    changes: substitute && (await changesBetween(context, text, substitute.text)),
  };
}

/** Unlike Compare, it ignores no member: an edited id is a change like any other. */
async function changesBetween({ recorder }: EngineContext, old: string, now: string): Promise<ChangeList> {
  const pause = sliceBreaks(recorder.clock);
  const operand = async (text: string) => without((await parseContent(text, ['result'], pause)).tree, []);
  const collector = new ChangeCollector();
  await collectChanges(collector, await operand(old), await operand(now), { pause });
  return collector.list;
}
