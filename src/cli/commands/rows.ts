import { Option } from 'commander';
import type { Engine } from '../../core/engine/engine';
import type { RowView } from '../../core/engine/rows/row-view';
import { duration, joined, oneLine } from '../../core/model/phrases';
import { UsageError } from '../../core/net/usage-error';
import { nodeEngine } from '../client/connect';
import { EXIT } from '../exit';
import { loadCapture } from '../inputs/load-capture';
import { dialerFor } from '../inputs/tls-options';
import { type CliCommand, examples } from '../options';
import { printInTurn, tell } from '../terminal';

interface RowsOptions {
  filter?: string;
  format: 'text' | 'json';
}

const ROWS_PER_WRITE = 500;
const NAME_LENGTH = 30;
const SUMMARY_LENGTH = 200;

const HELP = [
  '',
  'A row must match every term of the filter, and - negates a term:',
  '  some text  /regex/i  method:tools/call  tool:NAME  kind:response  dir:in  state:failed',
  '  task:ID  context:ID  conn:2  time:1.5..3  is:error  is:pending  is:finding  rule:mcp-*',
  '  is:held  kind:intervention',
  examples(
    "wirelens rows --filter 'kind:request tool:quote'",
    'wirelens rows today.wirelens',
    "wirelens rows session.har --filter 'tool:quote is:error'",
    "wirelens rows today.wirelens --filter kind:request --format json | jq -r '.[].text'",
  ),
].join('\n');

export const rows: CliCommand<RowsOptions> = {
  define: (parser) =>
    parser
      .summary('Print the rows of a capture, or of the running taps.')
      .description(
        'Print the timeline of a capture, a HAR or a log, one line for each row. With no file, print what the running taps have seen, with secrets masked. JSON also has each whole payload.',
      )
      .usage('[FILE] [options]')
      .argument('[file]')
      .option('--filter <filter>', 'print only the rows that match, as in the page')
      .addOption(
        new Option('--format <format>', 'the output’s format').choices(['text', 'json']).default('text'),
      )
      .addHelpText('after', HELP),

  async run([file], { filter = '', format }, serverCommand) {
    if (serverCommand) throw new UsageError('Use: wirelens rows [FILE] [--filter FILTER]');
    const engine = nodeEngine(new Map(), dialerFor({}, []));
    const fault = await engine.filterFault(filter);
    if (fault)
      throw new UsageError(`--filter, at “${filter.slice(fault.start, fault.end)}”: ${fault.message}`);
    await (file === undefined
      ? (await import('../link/read-taps')).loadTaps(engine)
      : loadCapture(engine, file));

    const batches = matchingRows(engine, filter);
    for await (const text of format === 'json' ? asJson(engine, batches) : asText(engine, batches))
      if (!(await printInTurn(text))) break;
    return EXIT.fine;
  },
};

/** Yields rows as a search finds them, without waiting for its end. */
async function* matchingRows(engine: Engine, filter: string): AsyncGenerator<RowView[]> {
  for (let offset = 0; ;) {
    const found = await engine.rowsAfter(filter, offset, ROWS_PER_WRITE);
    if (found.length === 0) return;
    offset += found.length;
    yield found;
  }
}

const ARROWS = { client: '→', server: '←' };

async function* asText(engine: Engine, batches: AsyncIterable<RowView[]>): AsyncGenerator<string> {
  const width = String(engine.totals().rows).length;
  const names = engine.connections().map(({ name }) => oneLine(name, NAME_LENGTH));
  const nameWidth = names.reduce((widest, { length }) => Math.max(widest, length), 0);
  function line(view: RowView): string {
    const { row, at, from, via, label, summary, state, took, isError, findings, connectionName } = view;
    const marks = [
      isError && 'error',
      state,
      took !== undefined && duration(took),
      ...new Set(findings.map(({ rule }) => rule)),
    ];
    return [
      String(row + 1).padStart(width),
      (at / 1000).toFixed(3).padStart(8),
      names.length > 1 && oneLine(connectionName, NAME_LENGTH).padEnd(nameWidth),
      `${from ? ARROWS[from] : '·'} ${via.padEnd(4)}`,
      oneLine(label),
      oneLine(summary, SUMMARY_LENGTH),
      marks.some(Boolean) && `[${joined(...marks)}]`,
    ]
      .filter(Boolean)
      .join('  ');
  }
  let isEmpty = true;
  for await (const batch of batches) {
    isEmpty = false;
    yield `${batch.map(line).join('\n')}\n`;
  }
  if (isEmpty) tell('No row matches.');
}

/** One array, with a line for each row. Payloads may be large, so they are read one at a time. */
async function* asJson(engine: Engine, batches: AsyncIterable<RowView[]>): AsyncGenerator<string> {
  let separator = '[\n';
  for await (const batch of batches) {
    for (const {
      row,
      at,
      connectionName: connection,
      from,
      label,
      summary,
      state,
      took,
      isError,
      findings,
    } of batch) {
      const dir = from && (from === 'client' ? 'out' : 'in');
      const rules = findings.map(({ rule }) => rule);
      const facts = { row, at, connection, dir, label, summary, state, took, isError, findings: rules };
      yield separator + JSON.stringify({ ...facts, ...(await engine.wireRow(row)) });
      separator = ',\n';
    }
  }
  yield separator === ',\n' ? '\n]\n' : '[]\n';
}
