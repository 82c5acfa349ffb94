import type { Report, ReportedFinding, ServerReport } from '../../audit/report';
import { bySeverity } from '../../model/checks/findings';
import { factsOf } from '../../model/checks/reporter';
import { counted } from '../../model/phrases';
import { quotedName } from '../../model/review/entries';
import { TOKENIZER } from '../../model/review/phrases';
import { OVER_BUDGET } from '../../model/review/rules';
import type { CatalogTokens, ResultTokens } from './counts';

const MAX_NAMED = 3;

const largestFirst = <T extends { tokens: number }>(items: T[]): T[] =>
  items.toSorted((a, b) => b.tokens - a.tokens);

/** A model is given every server's catalog at once, so the budget is for all of them together. */
function budgetFinding(
  catalogs: CatalogTokens[],
  servers: ServerReport[],
  max: number,
): ReportedFinding | undefined {
  const finding = (message: string, connection: string, row = 0): ReportedFinding => ({
    ...factsOf(OVER_BUDGET, message, { from: 'server' }),
    connection,
    row,
    count: 1,
  });
  const total = catalogs.reduce((sum, catalog) => sum + catalog.total, 0);
  if (total > max) {
    const entries = catalogs.flatMap(({ connection, entries: all }) =>
      all.map((entry) => ({ ...entry, connection })),
    );
    const largest = largestFirst(entries).slice(0, MAX_NAMED);
    const names = largest.map(
      ({ kind, name, tokens }) => `${name ? quotedName(name) : `the ${kind}`} (${tokens})`,
    );
    const subject =
      catalogs.length > 1 ? `The ${catalogs.length} catalogs together take` : 'The catalog takes';
    const message = `${subject} about ${counted(total, 'token')}, and --max-tokens is ${max}. Largest: ${names.join(', ')}.`;
    return finding(message, largest[0]!.connection, largest[0]!.row);
  }
  // A list that failed must not pass for a small one.
  const unknown = servers.find(
    ({ address }) => !catalogs.some((each) => each.address === address && each.isWhole),
  );
  const fix = 'See why tools/list failed or did not end. A capture must hold all of its pages.';
  const message = 'The tools were not all listed, so they may take more than --max-tokens allows.';
  return unknown && { ...finding(message, unknown.connection), fix };
}

interface Counts {
  catalogs: CatalogTokens[];
  results: ResultTokens[];
  /** The connections that have results, counted or not. */
  answering: Set<string>;
}

export function withTokens(report: Report, { catalogs, results, answering }: Counts, max = Infinity): Report {
  const servers = report.servers.map((server): ServerReport => {
    const catalog = catalogs.find(({ connection }) => connection === server.connection);
    const own = results.filter(({ connection }) => connection === server.connection);
    if (!catalog && !answering.has(server.connection)) return server;
    const tokens = {
      tokenizer: TOKENIZER,
      total: catalog?.total ?? 0,
      isWhole: catalog?.isWhole ?? false,
      entries: largestFirst(catalog?.entries ?? []).map(
        ({ row: _row, path: _path, findings: _findings, ...entry }) => entry,
      ),
      results: largestFirst(own).map(({ connection: _connection, ...result }) => result),
    };
    return { ...server, tokens };
  });
  const overBudget = max === Infinity ? undefined : budgetFinding(catalogs, report.servers, max);
  return { ...report, servers, findings: report.findings.concat(overBudget ?? []).sort(bySeverity) };
}
