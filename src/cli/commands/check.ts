import { InvalidArgumentError, Option } from 'commander';
import { type Report, type ServerReport, withoutMuted } from '../../core/audit/report';
import type { Engine } from '../../core/engine/engine';
import { ALL_RULES } from '../../core/engine/findings/rules';
import { summaryText } from '../../core/formats/report/summary';
import { reportText, type ReportFormat, REPORT_FORMATS } from '../../core/formats/report/write';
import { parseHeaderLines } from '../../core/net/header-rules';
import { UsageError } from '../../core/net/usage-error';
import { auditServers } from '../check/audit-servers';
import { foundServers } from '../check/found-servers';
import { fingerprintFiles } from '../check/fingerprint-files';
import { markPrintedChanges } from '../check/printed-changes';
import { sarifText } from '../check/sarif';
import { type Source, sourceOf } from '../check/sources';
import { nodeEngine } from '../client/connect';
import { EXIT } from '../exit';
import { isSameFile } from '../inputs/files';
import { projectPath } from '../inputs/find-project';
import { loadCapture } from '../inputs/load-capture';
import { filesAmong, namedTargets } from '../inputs/targets';
import { dialerFor } from '../inputs/tls-options';
import { type ConnectOptions, examples, repeated, SAVE, withConnecting, type CliCommand } from '../options';
import { withSaving } from '../save/with-saving';
import { print } from '../terminal';

interface CheckOptions extends ConnectOptions {
  format: ReportFormat | 'sarif';
  full?: boolean;
  maxTokens?: number;
  secondHeader?: string[];
  replica?: string[];
  task?: string;
  mute?: string[];
  save?: string;
}

const USAGE =
  'Use: wirelens check SERVER…, wirelens check --config FILE, wirelens check CAPTURE, or wirelens check -- command…';

const EXAMPLES = examples(
  'wirelens check localhost:3000/mcp',
  'wirelens check localhost:3000/mcp --max-tokens 8000',
  'wirelens check --format junit -- node server.js',
  'wirelens check --config .mcp.json --format sarif > wirelens.sarif',
  'wirelens check session.wirelens --full',
);

function parseTokens(text: string): number {
  if (!/^\d{1,15}$/.test(text)) throw new InvalidArgumentError('Give a whole number, such as 8000.');
  return Number(text);
}

const isSummary = ({ format, full }: CheckOptions): boolean => format === 'text' && !full;

export const check: CliCommand<CheckOptions> = {
  define: (parser) =>
    withConnecting(parser)
      .summary('Check a server or a capture against the specification.')
      .description(
        'Check a server or a capture against the specification. Reports broken rules, whether the server can run behind a load balancer, and what migrating to the latest MCP revision would take. With no server named, it checks those of --config or of wirelens.json. It sends probes, so check only your own servers.',
      )
      .usage('[SERVER… or CAPTURE] [options], or [options] -- command…')
      .argument('[servers...]')
      .addOption(
        new Option('--format <format>', 'the report’s format')
          .choices([...REPORT_FORMATS, 'sarif'])
          .default('text'),
      )
      .option(
        '--full',
        'also print each tool’s tokens, the probes, the audit’s answers, the transport table and the migration steps',
      )
      .option(
        '--max-tokens <n>',
        'exit with 1 if the catalogs together take more tokens than this',
        parseTokens,
      )
      .option(
        '--second-header <"Name: value">',
        'a second user’s credential, to test that users are kept apart (repeatable)',
        repeated,
      )
      .option(
        '--replica <address>',
        'another replica of the server, to test whether they share state (repeatable)',
        repeated,
      )
      .option('--task <id>', 'the id of one of your A2A tasks, which the probes try to read')
      .option(
        '--mute <rule>',
        'list this rule id as muted, and ignore it for the exit status (repeatable)',
        repeated,
      )
      .addOption(SAVE)
      .addHelpText('after', EXAMPLES),

  async run(args, options, serverCommand) {
    const unknown = options.mute?.find((id) => !ALL_RULES.some((rule) => rule.id === id));
    if (unknown !== undefined)
      throw new UsageError(`There is no rule “${unknown}”. Give --mute a rule id as a report shows it.`);
    const [file] = options.config === undefined ? await filesAmong(args, options) : [];
    if (args.length > (serverCommand ? 0 : file ? 1 : Infinity)) throw new UsageError(USAGE);
    if (file && options.save !== undefined && isSameFile(file, options.save))
      throw new UsageError(`${options.save} is the file to be checked. Give --save a different file.`);
    const namesNothing = args.length === 0 && !serverCommand && options.config === undefined;
    const named = await (namesNothing
      ? foundServers(options)
      : namedTargets(file ? [] : args, serverCommand, options));
    if (!named) throw new UsageError(USAGE);
    if ((options.secondHeader ?? options.replica ?? options.task) && (file || named.targets.length > 1))
      throw new UsageError('--second-header, --replica and --task need one live server. Name just that.');
    const audit = {
      secondHeaders: parseHeaderLines(options.secondHeader ?? []),
      replicas: options.replica,
      task: options.task,
    };

    const engine = nodeEngine(
      named.commands,
      dialerFor(options, named.targets),
      fingerprintFiles(named.commands),
    );
    return withSaving(engine, options.save, async (onSuccess) => {
      const whole = await (file
        ? reportOnFile(engine, file, options)
        : auditServers(engine, named, audit, options));
      if (!whole) return EXIT.failed;
      const report = withoutMuted(whole, options.mute ?? []);
      const checked = { file, config: options.config ?? projectPath(options), commands: named.commands };
      print(textOf(report, options, (server) => sourceOf(server, checked)));
      if (!file) await markPrintedChanges(engine, report, isSummary(options));
      const status = statusOf(report);
      // A report with errors is still a run that succeeded, so its capture may replace an older file.
      if (status !== EXIT.unusable) onSuccess();
      return status;
    });
  },
};

async function reportOnFile(engine: Engine, path: string, options: CheckOptions): Promise<Report> {
  await loadCapture(engine, path);
  const hasFailed = engine.connections().every(({ phase }) => phase === 'failed');
  if (hasFailed && engine.findings().length === 0)
    throw new UsageError(`${path} holds only a connection that failed, so there is nothing to check.`);
  return engine.reportWithTokens([], options.maxTokens, !isSummary(options) && options.format !== 'sarif');
}

/** An error may be the very reason why a server was not checked in full, so there it comes first. */
function statusOf({ findings, unchecked = [] }: Report): number {
  if (unchecked.some(({ connection }) => !connection)) return EXIT.unusable;
  if (findings.some(({ level }) => level === 'error')) return EXIT.failed;
  return unchecked.length > 0 ? EXIT.unusable : EXIT.fine;
}

function textOf(
  report: Report,
  options: CheckOptions,
  locate: (server: ServerReport | undefined) => Source,
): string {
  if (options.format === 'sarif') return sarifText(report, locate);
  return isSummary(options) ? summaryText(report) : reportText(report, options.format);
}
