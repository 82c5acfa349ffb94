import { prettyPrint } from '../../json/text';
import { clip, counted } from '../../model/phrases';
import { sliceBreaks } from '../../net/ports/time-slices';
import type { EngineContext } from '../context';
import { both, bounded, MAX_CHARACTERS, type Pair } from './bounds';
import { canonical, type Canonical } from './canonical';
import { volatileMembersOf } from './volatile-members';

export interface Comparison {
  texts: Pair<string>;
  /** About the two whole payloads, however little of them is shown. */
  verdict: string;
  /** What is not shown, or could not be compared. */
  caveat: string | undefined;
}

/** Indenting a longer text would keep a Cancel waiting. */
const MAX_INDENTED = 400_000;

interface Side {
  sent: string;
  isJson: boolean;
  /** Without the members that differ in every request. */
  stable: Canonical;
}

export async function compareMessages(
  { model, payloads, recorder: { clock } }: EngineContext,
  rows: Pair<number>,
  sortsKeys: boolean,
): Promise<Comparison> {
  const pause = sliceBreaks(clock);
  async function read(row: number): Promise<Side> {
    const payload = await payloads.read(row);
    await pause();
    const type = payload?.decoded.type;
    const sent = payload?.text ?? (await payloads.text(row));
    if (type !== 'message' && type !== 'document')
      return { sent, isJson: false, stable: { text: sent, omitted: new Map() } };
    const omits = type === 'message' ? volatileMembersOf(model.rows.classOf(row)) : undefined;
    return { sent, isJson: true, stable: await canonical(sent, { sortsKeys, omits, pause }) };
  }

  const sides: Pair<Side> = [await read(rows[0]), await read(rows[1])];
  const verdict = verdictOf(sides, sortsKeys);
  if (sides.every(({ sent }) => sent.length <= MAX_CHARACTERS)) {
    const whole = async ({ sent, isJson }: Side): Promise<string> =>
      isJson ? prettyPrint((await canonical(sent, { sortsKeys, pause })).text) : sent;
    const { texts, isCut } = bounded([await whole(sides[0]), await whole(sides[1])]);
    if (!isCut) return { texts, verdict, caveat: undefined };
  }

  // Without the volatile members, so that the part that is shown starts at a difference that matters.
  const isHuge = sides.some(({ sent }) => sent.length > MAX_INDENTED);
  const { texts, start, isCut } = bounded(
    both(sides, ({ stable: { text }, isJson }) => (isJson && !isHuge ? prettyPrint(text) : text)),
  );
  const canIndent = isHuge && start === 0 && sides.every(({ isJson }) => isJson);
  const part =
    start > 0
      ? `a part from the first difference on, after ${counted(start, 'identical character')}`
      : 'the start';
  return {
    texts: canIndent ? bounded(both(texts, prettyPrint)).texts : texts,
    verdict,
    caveat: isCut
      ? `Too large to show whole: this is ${part}. Ids are left out. For the whole payload, use Save in the row’s detail.`
      : 'Ids are left out.',
  };
}

function verdictOf([a, b]: Pair<Side>, sortsKeys: boolean): string {
  if (a.sent === b.sent) return 'Identical';
  if (a.stable.text !== b.stable.text) return 'They differ';
  const [old, now] = [a.stable.omitted, b.stable.omitted];
  const keys = [...new Set([...old.keys(), ...now.keys()])].filter((key) => old.get(key) !== now.get(key));
  return `The same but for ${clip(keys.join(', '), 120) || `white space or escapes${sortsKeys ? ', or key order' : ''}`}`;
}
