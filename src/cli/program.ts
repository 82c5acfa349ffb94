import { CommanderError, Command as Program, Option } from 'commander';
import { version } from '../../package.json';
import { REPORT_FORMATS } from '../core/formats/report/write';
import { UsageError } from '../core/net/usage-error';
import { call, type CallOptions } from './commands/call';
import { check, type CheckOptions } from './commands/check';
import { serve } from './companion/serve-page';
import { EXIT } from './exit';
import type { Command } from './network/child';
import {
  port,
  repeated,
  withConnecting,
  withHeaders,
  withPage,
  USUAL_PORT,
  withPort,
  type ConnectOptions,
  type PageOptions,
  type PortOptions,
} from './options';
import { tap, type TapOptions } from './tap/tap';
import { tell } from './terminal';

const SAVE = new Option(
  '--save <file>',
  'writes the capture, masked; as HAR or OTLP if it is named .har or .otlp.json, gzipped if .gz',
);

/** Resolves to the exit status. A mistake of the user's is told in one line. */
export const run = (argv: string[]): Promise<number> => dispatch(argv).catch(statusAfter);

function statusAfter(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.fine : EXIT.unusable;
  if (!(error instanceof UsageError)) throw error;
  tell(`wirelens: ${error.message.replace(/\s*\n\s*/g, ' ')}`);
  return EXIT.unusable;
}

async function dispatch(argv: string[]): Promise<number> {
  const [own, command] = splitOffCommand(argv);
  let status = EXIT.fine;

  const program = new Program('wirelens')
    .version(version)
    .enablePositionalOptions()
    .exitOverride()
    .hook('preSubcommand', (root, subcommand) => {
      const early = root.options.find(
        (option) => root.getOptionValueSource(option.attributeName()) === 'cli',
      );
      if (early) throw new UsageError(`Options such as ${early.long} go after “${subcommand.name()}”.`);
    })
    .configureOutput({
      outputError: (text, write) =>
        write(
          `wirelens: ${text
            .replace(/^error: /, '')
            .trim()
            .replaceAll('\n', ' ')}\n`,
        ),
    });

  withConnecting(withPage(program, `${USUAL_PORT}, or else a free one`))
    .description(
      'Serves the inspector for MCP and A2A with its relay, and connects to or opens what you name.',
    )
    .usage('[address or file…] [options] [-- command…]')
    .argument('[address...]')
    .addOption(
      new Option('--route <route>', 'instead of direct first, then the relay').choices(['direct', 'relay']),
    )
    .action(async (addresses: string[], options: ConnectOptions & PageOptions) => {
      status = await serve(addresses, command, options);
    });

  withConnecting(program.command('call'))
    .description('Runs one operation, and prints its result as JSON.')
    .usage('ADDRESS METHOD [PARAMS] [options], or METHOD [PARAMS] [options] -- command…')
    .argument('[words...]', 'PARAMS is JSON, or @FILE. For an agent, the method “message” takes plain text.')
    .option('--answer <json>', 'approves a question with this; repeat it for each further one', repeated)
    .addOption(SAVE)
    .option('--decline', 'declines every question that has no answer')
    .action(async (words: string[], options: CallOptions) => {
      status = await call(words, command, options);
    });

  withConnecting(program.command('check'))
    .description(
      'Reports findings, audits the transport, and lists what a migration would take. Audit only your own servers.',
    )
    .usage('ADDRESS or FILE [options], or [options] -- command…')
    .argument('[address]')
    .addOption(new Option('--format <format>', 'of the report').choices(REPORT_FORMATS).default('text'))
    .option('--second-header <"Name: value">', 'another user’s credential; repeatable', repeated)
    .option('--replica <address>', 'another replica of the same server; repeatable', repeated)
    .option('--task <id>', 'an A2A task of yours')
    .option('--mute <rule>', 'leaves a rule out; repeatable', repeated)
    .addOption(SAVE)
    .action(async (word: string | undefined, options: CheckOptions) => {
      status = await check(word, command, options);
    });

  withHeaders(withPage(program.command('tap')))
    .description('Sits between another client and its server, and shows their traffic in the page.')
    .usage('ADDRESS [options], or [options] -- command…')
    .argument('[address]')
    .addOption(SAVE)
    .option('--listen <port>', 'the port that the client is to use; a free one by default', port)
    .action(async (address: string | undefined, options: TapOptions) => {
      status = await tap(address, command, options);
    });

  withPort(program.command('demo'))
    .description('Serves the demo’s MCP server and A2A agent.')
    .action(async (options: PortOptions) => {
      // The SDKs are large, and no other command needs them.
      status = await (await import('./commands/demo')).demo(options);
    });

  await program.helpCommand(true).parseAsync(own, { from: 'user' });
  return status;
}

function splitOffCommand(argv: string[]): [own: string[], command: Command | undefined] {
  const dashes = argv.indexOf('--');
  if (dashes === -1) return [argv, undefined];
  const [command, ...args] = argv.slice(dashes + 1);
  if (!command) throw new UsageError('A command must follow “--”, as in: wirelens -- node server.js');
  return [argv.slice(0, dashes), { command, args }];
}
