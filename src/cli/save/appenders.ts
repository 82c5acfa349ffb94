import { Json } from '../../core/json/json';
import type { Entry } from '../../core/capture/capture';
import type { ExportFormat } from '../../core/engine/files/export';
import { firstLine } from '../../core/formats/capture-file/schemas';
import { firstLineOf, lastLine, recordLine } from '../../core/formats/capture-file/write';
import { harOpening, HarWriter } from '../../core/formats/har/write';
import { OTLP_ENDING, otlpOpening } from '../../core/formats/otlp/write';
import type { EarlierRuns } from './earlier-runs';
import { RollingSpans } from './rolling-spans';
import { BEFORE_HAR_ENDING } from './saved-line';

/** Writes one format piece by piece. */
export interface Appender {
  /** The clock time from which the records' `at` counts. */
  startedAt: number;
  /** The first line of a new file, without its line break. */
  opening: string;
  /**
   * Resolves to the text to add, and to what completes the file after it for now. `standIns` is the highest number
   * given out. The file says it for the next run, which could overlook a stand-in that chunks divide or base64 hides.
   */
  add(entries: Entry[], isLast: boolean, standIns: number): Promise<[text: string, ending: string]>;
}

/** Open exchanges are written again with every batch, until there is this much of them. */
const MAX_REWRITTEN_BYTES = 200_000;

const joined = (pieces: Iterable<string>): string => Array.from(pieces).join('');

function captureAppender(earlier: EarlierRuns, since: number): Appender {
  const { startedAt } = firstLine.parse(JSON.parse(earlier.firstLine ?? `{"startedAt":${since}}`));
  let count = earlier.items;
  let noted = 0;
  return {
    // If the clock has been put back, this run still comes after the last.
    startedAt: Math.min(startedAt, since - earlier.highest.at),
    opening: firstLineOf({ startedAt }).trimEnd(),
    add(entries, isLast, standIns) {
      count += entries.length;
      const lines = entries.map(([record, bytes]) => {
        const more = standIns > noted && { standIns: (noted = standIns) };
        return recordLine([more ? { ...record, ...more } : record, bytes]);
      });
      const text = `\n${lines.join('')}`.slice(0, -1);
      // Without the last line, a reader rightly says that the file may be cut short.
      return Promise.resolve([text, isLast ? `\n${lastLine(count)}` : '\n']);
    },
  };
}

function harAppender(earlier: EarlierRuns, startedAt: number): Appender {
  const log = Json.tryParse(`${BEFORE_HAR_ENDING}${earlier.lastLine}`)?.get('log');
  const records =
    log
      ?.get('_wirelens')
      .get('records')
      .items.map(({ text }): unknown => JSON.parse(text)) ?? [];
  const writer = new HarWriter(startedAt, { hasEntries: earlier.items > 0, records });
  return {
    startedAt,
    opening: harOpening({ startedAt }),
    add(entries, _isLast, standIns) {
      const text =
        joined(entries.map((entry) => joined(writer.add(entry)))) + joined(writer.spill(MAX_REWRITTEN_BYTES));
      return Promise.resolve([text, joined(writer.ending(standIns))]);
    },
  };
}

function otlpAppender(earlier: EarlierRuns, startedAt: number): Appender {
  const spans = new RollingSpans(startedAt);
  let count = earlier.items;
  const listed = (texts: string[], from: number): string =>
    joined(texts.map((text, index) => `${from + index > 0 ? ',' : ''}\n${text}`));
  return {
    startedAt,
    opening: otlpOpening({ startedAt }),
    async add(entries, isLast) {
      const { ended, unfinished } = await spans.add(entries, isLast);
      const text = listed(ended, count);
      count += ended.length;
      return [text, listed(unfinished, count) + OTLP_ENDING];
    },
  };
}

/** `since` is the clock time at which this run began. */
export const APPENDERS: Record<ExportFormat, (earlier: EarlierRuns, since: number) => Appender> = {
  wirelens: captureAppender,
  har: harAppender,
  otlp: otlpAppender,
};
