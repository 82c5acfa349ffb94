import type { Report, Unchecked } from '../../audit/report';
import type { Operation } from '../../model/operations/operation';
import { isUnfinished } from '../../model/operations/states';
import { sliceBreaks } from '../../net/ports/time-slices';
import type { EngineContext } from '../context';
import type { CatalogTokens, ResultTokens } from './counts';
import type { LastSeen } from './last-seen';

/** What a model is given, in tokens. The first count loads the tokenizer. */
export interface ReviewApi {
  /** One for each server. A server that was connected to twice is counted as it was last seen. */
  catalogTokens(): Promise<CatalogTokens[]>;
  /** The results of the latest operations that have ended, or that of just one. */
  resultTokens(operation?: string): Promise<ResultTokens[]>;
  /**
   * The report on all servers with their tokens, and with an error if their catalogs take more than `maxTokens`. Counting
   * results can take longer than all the rest, so a report that will not list them can leave them out.
   */
  reportWithTokens(unchecked?: Unchecked[], maxTokens?: number, listsResults?: boolean): Promise<Report>;
  /** The user has read which of this server's descriptions changed. Until then, each visit notes them again. */
  markChangesRead(connection: string): Promise<void>;
}

const MAX_RESULTS = 2000;

const hasResult = (operation: Operation | undefined): operation is Operation =>
  !!operation?.origin && !isUnfinished(operation.state);

export function reviewApi(context: EngineContext, lastSeen: LastSeen): ReviewApi {
  const { model, recorder } = context;
  const latestWithResults = (): Operation[] =>
    [...model.operations.values()].filter(hasResult).slice(-MAX_RESULTS);
  const api: ReviewApi = {
    async catalogTokens() {
      await lastSeen.compared();
      const { countCatalog } = await import('./counts');
      const pause = sliceBreaks(recorder.clock);
      const listed = model.servers.filter(({ listings }) => listings.all.length > 0);
      const latest = new Map(listed.map((server) => [server.record.address, server]));
      const catalogs: CatalogTokens[] = [];
      for (const server of latest.values()) catalogs.push(await countCatalog(context, server, pause));
      return catalogs;
    },

    async resultTokens(id) {
      const { countResult } = await import('./counts');
      const pause = sliceBreaks(recorder.clock);
      const results: ResultTokens[] = [];
      for (const operation of id === undefined ? latestWithResults() : [model.operations.get(id)])
        if (hasResult(operation)) results.push(await countResult(operation, pause));
      return results;
    },

    async reportWithTokens(unchecked, maxTokens, listsResults = true) {
      const [catalogs, results] = [await api.catalogTokens(), listsResults ? await api.resultTokens() : []];
      const answering = new Set(latestWithResults().map(({ connection }) => connection));
      const [{ reportOf }, { withTokens }] = [await import('../findings/report'), await import('./report')];
      return reportOf(context, undefined, unchecked, (report) =>
        withTokens(report, { catalogs, results, answering }, maxTokens),
      );
    },

    markChangesRead: (id) => lastSeen.markRead(model.servers.find((server) => server.id === id)!),
  };
  return api;
}
