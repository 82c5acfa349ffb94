import { sortKeys } from '../../json/sort-keys';
import { prettyPrint } from '../../json/text';
import { counted } from '../../model/phrases';
import type { EngineContext } from '../context';
import { both, bounded, type Pair } from './bounds';

export interface Comparison {
  texts: Pair<string>;
  /** Of the wholes, however little of them is shown. */
  verdict: string;
  /** What is not shown, or was not done. */
  caveat: string | undefined;
}

/** Putting a longer text in order would keep a Cancel waiting. */
export const MAX_ARRANGED = 400_000;

export const arranged = (json: string, ignoresOrder: boolean): string =>
  prettyPrint(ignoresOrder ? sortKeys(json) : json);

export async function compareMessages(
  { payloads, recorder: { clock } }: EngineContext,
  rows: Pair<number>,
  ignoresOrder: boolean,
): Promise<Comparison> {
  async function read(row: number): Promise<{ text: string; isJson: boolean }> {
    const payload = await payloads.read(row);
    await clock.nextTask();
    const type = payload?.decoded.type;
    const text = payload?.text ?? (await payloads.text(row));
    return { text, isJson: type === 'message' || type === 'document' };
  }

  const sides: Pair<Awaited<ReturnType<typeof read>>> = [await read(rows[0]), await read(rows[1])];
  const sent = both(sides, ({ text }) => text);
  const isHuge = sent.some(({ length }) => length > MAX_ARRANGED);
  const wholes: Pair<string> = [...sent];
  for (const [index, { text, isJson }] of sides.entries()) {
    if (isJson && !isHuge) wholes[index] = arranged(text, ignoresOrder);
    await clock.nextTask();
  }

  const { texts, start, isCut } = bounded(wholes);
  const isSame = wholes[0] === wholes[1];
  const alike = `The same but for white space${ignoresOrder ? ' or key order' : ''}`;
  const caveat = [
    `Too large to show whole: this is ${start > 0 ? `a part from the first difference on, after ${counted(start, 'identical character')}` : 'the start'}.`,
    isHuge && 'They are compared as sent, so key order and white space count.',
    !isSame && 'Save, in a row’s detail, gives all of it.',
  ];
  const canIndent = isHuge && start === 0 && sides.every(({ isJson }) => isJson);
  return {
    texts: canIndent ? bounded(both(texts, prettyPrint)).texts : texts,
    verdict: sent[0] === sent[1] ? 'Identical' : isSame ? alike : 'They differ',
    caveat: isCut ? caveat.filter(Boolean).join(' ') : undefined,
  };
}
