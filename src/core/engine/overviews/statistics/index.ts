import type { Connection } from '../../../model/connection';
import { clip, shortTransportName } from '../../../model/phrases';
import { shortNameOf } from '../../connections/view';
import type { EngineContext } from '../../context';
import { CatchUp } from '../catch-up';
import { StatisticsCollector, type Group, type Grouping } from './collector';
import type { Figures, Tally } from './tally';

const MEASURES = {
  count: ({ count }) => count,
  errors: ({ errors }) => errors,
  p50: ({ duration }) => duration?.p50,
  p95: ({ duration }) => duration?.p95,
  firstEvent: ({ firstEvent }) => firstEvent?.p50,
  gap: ({ gap }) => gap?.p50,
  maxGap: ({ gap }) => gap?.max,
  bytes: ({ sent, received }) => sent + received,
  framing: ({ sent, received, framing }) => framing / (sent + received || 1),
} satisfies Record<string, (figures: Figures) => number | undefined>;

export type Measure = keyof typeof MEASURES;

interface StatisticsQuery {
  by: Grouping;
  /** The greatest comes first. Without one, lines go by name. */
  order?: Measure | undefined;
  offset: number;
  limit: number;
}

export interface StatisticsLine extends Figures {
  name: string;
  /** Absent from the sum of several connections, which the lines of its parts follow. */
  connection: { ordinal: number; name: string; transport: string } | undefined;
  isPart: boolean;
}

interface StatisticsWindow {
  by: Grouping;
  total: number;
  offset: number;
  lines: StatisticsLine[];
  /** Rows that have yet to be counted. */
  unread: number;
}

export interface StatisticsApi {
  /** Covers the whole capture, except audits and sign-ins. */
  statistics(query: StatisticsQuery): Promise<StatisticsWindow>;
}

interface Line {
  name: string;
  tally: Tally;
  connection?: Connection;
  isPart?: boolean;
}

/** The connections of one name stay together in their order, so that their transports can be compared. */
function blocksOf(by: Grouping, name: string, { total, parts }: Group): Line[][] {
  const lines = Array.from(parts, ([connection, tally]) => ({ name, tally, connection }));
  lines.sort((a, b) => a.connection.ordinal - b.connection.ordinal);
  if (by === 'connection' || lines.length === 1) return lines.map((line) => [line]);
  return [[{ name, tally: total }, ...lines.map((line) => ({ ...line, isPart: true }))]];
}

function view({ name, tally, connection, isPart = false }: Line): StatisticsLine {
  const server = connection && {
    ordinal: connection.ordinal,
    name: clip(shortNameOf(connection), 200),
    transport: connection.identity ? shortTransportName(connection.identity) : '',
  };
  return { ...tally.figures, name: clip(name, 200) || (server?.name ?? ''), connection: server, isPart };
}

export function statisticsApi(context: EngineContext): StatisticsApi {
  const collector = new StatisticsCollector(context);
  const catchUp = new CatchUp(context.recorder.clock, (mustPause) => collector.advance(mustPause));
  return {
    async statistics({ by, order, offset, limit }) {
      await catchUp.ask();
      const lines = [...collector.groups[by]]
        .sort(([a], [b]) => (a < b ? -1 : 1))
        .flatMap(([name, group]) => blocksOf(by, name, group))
        .map((block) => ({ block, rank: (order && MEASURES[order](block[0]!.tally.figures)) ?? -1 }))
        .sort((a, b) => b.rank - a.rank)
        .flatMap(({ block }) => block);
      return {
        by,
        offset,
        total: lines.length,
        lines: lines.slice(offset, offset + limit).map(view),
        unread: context.model.rows.length - collector.scanned,
      };
    },
  };
}
