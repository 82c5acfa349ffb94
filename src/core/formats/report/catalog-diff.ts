/** The comparison of two catalogs, for a terminal or a pull request. */
import { breaksText, breakText, type CatalogBreak } from '../../diff/breaks';
import { changeText } from '../../diff/change-lines';
import type { ChangeGroup, ChangeList } from '../../diff/changes';
import { counted } from '../../model/phrases';
import type { Item } from './finding-items';
import type { Block } from './outline';
import { blocksText } from './write';

export const DIFF_FORMATS = ['text', 'json', 'markdown'] as const;

export interface CatalogDiff {
  /** Such as "1 added · 2 changed · 9 the same". */
  verdict: string;
  caveat?: string | undefined;
  breaks: CatalogBreak[];
  changes: ChangeList;
}

/** A group with no title is an entry that was added or removed. */
function changeItem({ title, count, changes }: ChangeGroup): Item {
  if (title === undefined) return { lead: `${changes[0]!.place} (${changes[0]!.kind})`, lines: [] };
  const rest = count > changes.length ? [`And ${counted(count - changes.length, 'more change')}.`] : [];
  return { lead: title, lines: [...changes.map(changeText), ...rest] };
}

function breakItems(breaks: CatalogBreak[]): Item[] {
  const items: Item[] = [];
  for (const found of breaks) {
    if (items.at(-1)?.lead !== found.entry) items.push({ lead: found.entry, lines: [] });
    items.at(-1)!.lines.push(breakText(found));
  }
  return items;
}

function blocksOf({ verdict, caveat, breaks, changes }: CatalogDiff): Block[] {
  const section = (text: string, items: Item[]): Block[] =>
    items.length === 0
      ? []
      : [
          { type: 'heading', depth: 2, text },
          { type: 'list', items },
        ];
  const unlisted = changes.count - changes.groups.reduce((sum, { count }) => sum + count, 0);
  const closing = [
    unlisted > 0 && `And ${counted(unlisted, 'other change')}, too many to list.`,
    caveat,
    `${verdict}. ${breaksText(breaks)}.`,
  ];
  return [
    ...section('Breaking changes', breakItems(breaks)),
    ...section('All changes', changes.groups.map(changeItem)),
    ...closing.flatMap((text): Block | [] => (text ? { type: 'paragraph', text } : [])),
  ];
}

export function catalogDiffText(diff: CatalogDiff, format: (typeof DIFF_FORMATS)[number]): string {
  if (format !== 'json') return blocksText(blocksOf(diff), format);
  const json = {
    summary: diff.verdict,
    caveat: diff.caveat,
    breaking: diff.breaks.map(({ entry, text, isUncertain = false }) => ({ entry, text, isUncertain })),
    changeCount: diff.changes.count,
    changes: diff.changes.groups.flatMap(({ title, changes }) =>
      changes.map(({ kind, place, before, after }) => ({
        entry: title ?? place,
        kind,
        place: title && place,
        before,
        after,
      })),
    ),
  };
  return JSON.stringify(json, undefined, 2);
}
