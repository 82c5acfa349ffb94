import type { TreePath } from '../../json/tree';
import type { Part } from '../../model/operations/content';
import type { Operation } from '../../model/operations/operation';
import { sliceBreaks, type Pause } from '../../net/ports/time-slices';
import type { EngineContext } from '../context';
import type { ValueCopy } from './copy';
import type { ResultOutline } from './outline';
import type { ParsedResult } from './parsed';
import type { Matches, SearchQuery } from './search';
import { statusOf, type ResultStatus } from './status';
import type { CellPlace, TableChoice, TableQuery, TableWindow } from './table-rows';
import type { TextChoice, TextQuery, TextWindow } from './text-lines';
import type { Toggle, TreeQuery, TreeWindow } from './tree-lines';
import type { Range, ValueView } from './values';

/**
 * An operation's result, a window at a time. `resultOutline` reads the result as it is now, and the other queries are
 * about what it last read. Each gives null while there is no result.
 */
export interface ResultApi {
  /** Loads the code that reading a result takes. */
  expectResult(): Promise<void>;
  /** Of this operation, or else of the newest. It never waits for a result to be parsed. */
  resultStatus(operation: string | undefined): ResultStatus | null;
  resultOutline(operation: string): Promise<ResultOutline | null>;
  resultTree(operation: string, query: TreeQuery): Promise<TreeWindow | null>;
  resultTreeLine(operation: string, toggles: Toggle[], path: TreePath): Promise<number | null>;
  /** Null too if there is no table at the path. */
  resultTable(operation: string, query: TableQuery): Promise<TableWindow | null>;
  resultCell(operation: string, choice: TableChoice, path: TreePath): Promise<CellPlace | null>;
  resultText(operation: string, query: TextQuery): Promise<TextWindow | null>;
  resultTextLine(operation: string, choice: TextChoice, offset: number): Promise<number | null>;
  /** A string's text or any other node's JSON, whole and masked. Without a path, all of the result's text. */
  resultValue(operation: string, path?: TreePath, withSecrets?: boolean): Promise<ValueCopy | null>;
  /** One of the outline's large files. */
  resultPart(operation: string, index: number): Promise<Part | null>;
  findInResult(operation: string, query: SearchQuery): Promise<Matches | null>;
}

type Views = typeof import('./views');

export function resultApi(context: EngineContext): ResultApi {
  const { operations } = context.model;

  async function ask<T>(
    id: string,
    answer: (views: Views, result: ParsedResult, pause: Pause, operation: Operation) => Promise<T>,
    mayBeStale = true,
  ): Promise<T | null> {
    const operation = operations.get(id);
    if (!operation) return null;
    const views = await import('./views');
    const result = await views.parsedResult(context, operation, mayBeStale);
    return result ? answer(views, result, sliceBreaks(context.recorder.clock), operation) : null;
  }

  async function markChanges(id: string, { marksChanges }: Range, values: ValueView[]): Promise<void> {
    if (!marksChanges) return;
    const markOf = await ask(id, (views, _result, _pause, operation) =>
      views.changeMarks(context, operation),
    );
    for (const value of values) value.change = markOf?.(value.node);
  }

  return {
    async expectResult() {
      await import('./views');
    },
    resultStatus(id) {
      const newest = [...operations.values()].at(-1);
      const operation = operations.get(id ?? '') ?? newest;
      return operation ? statusOf(context, operation, operation === newest) : null;
    },
    resultOutline: (id) => ask(id, (views, ...subject) => views.outlineOf(...subject), false),
    async resultTree(id, query) {
      const window = await ask(id, (views, result, pause) => views.treeWindow(result, query, pause));
      await markChanges(id, query, window?.lines ?? []);
      return window;
    },
    resultTreeLine: (id, toggles, path) =>
      ask(id, (views, result, pause) => views.treeLineOf(result, toggles, path, pause)),
    async resultTable(id, query) {
      const window = await ask(id, (views, result, pause) => views.tableWindow(result, query, pause));
      await markChanges(id, query, window?.rows.flatMap(({ cells }) => cells) ?? []);
      return window;
    },
    resultCell: (id, choice, path) =>
      ask(id, (views, result, pause) => views.cellAt(result, choice, path, pause)),
    resultText: (id, query) => ask(id, (views, result, pause) => views.textWindow(result, query, pause)),
    resultTextLine: (id, choice, offset) =>
      ask(id, (views, result, pause) => views.textLineOf(result, choice, offset, pause)),
    resultValue: (id, path, withSecrets = false) =>
      ask(id, (views, result) => views.copyOf(context, result, path, withSecrets)),
    resultPart: (id, index) =>
      ask(id, async (views, _result, _pause, operation) => views.partAt(operation, index)),
    findInResult: (id, query) => ask(id, (views, result, pause) => views.search(result, query, pause)),
  };
}
