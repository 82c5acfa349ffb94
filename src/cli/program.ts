import { Command as Parser, CommanderError } from 'commander';
import { version } from '../../package.json';
import { PROJECT_FILE } from '../core/formats/project/name';
import { didYouMean } from '../core/model/nearest';
import { UsageError } from '../core/net/usage-error';
import { COMMANDS, DEFAULT_COMMAND } from './commands';
import { EXIT, limitTime } from './exit';
import { UnknownServer } from './inputs/unknown-server';
import type { Command } from './network/child';
import type { CliCommand } from './options';
import { tell } from './terminal';

/** Runs the command that the arguments name, and resolves to its exit status. */
export const run = (argv: string[]): Promise<number> =>
  dispatch(argv).catch((error: unknown) => statusAfter(error, argv));

async function dispatch(argv: string[]): Promise<number> {
  const [ownArguments, serverCommand] = splitAtDashes(argv);
  let status = EXIT.fine;
  const attach = (command: CliCommand<object>, parser: Parser): Parser =>
    command
      .define(parser)
      .configureOutput({
        outputError: (text) => tellError(withHint(text.replace(/^error: /, ''), command, parser)),
      })
      .action(async () => {
        limitTime(parser.opts<{ timeout?: number }>().timeout);
        status = await command.run(parser.args, parser.opts(), serverCommand);
      });

  const program = new Parser('wirelens')
    .version(version)
    .enablePositionalOptions()
    .exitOverride()
    .hook('preSubcommand', refuseEarlyOptions)
    .configureHelp({ subcommandTerm: (command) => command.name() });
  if (!Object.hasOwn(COMMANDS, ownArguments[0] ?? '')) attach(await DEFAULT_COMMAND(), program);
  for (const name of commandsNeededBy(ownArguments)) attach(await COMMANDS[name]!(), program.command(name));
  await program.helpCommand(true).parseAsync(ownArguments, { from: 'user' });
  return status;
}

/** Loading a command takes time, and only the help lists them all. */
function commandsNeededBy([first = '', ...rest]: string[]): string[] {
  const names = Object.keys(COMMANDS);
  if (names.includes(first)) return [first];
  const words = [first, ...rest];
  return words.some((word) => /^(help|--help|-h.*)$/.test(word))
    ? names
    : names.filter((name) => words.includes(name));
}

/** Everything after `--` is the command line of a stdio server. */
function splitAtDashes(argv: string[]): [ownArguments: string[], serverCommand: Command | undefined] {
  const dashes = argv.indexOf('--');
  if (dashes === -1) return [argv, undefined];
  const [command, ...args] = argv.slice(dashes + 1);
  if (!command) throw new UsageError('A command must follow “--”, as in: wirelens -- node server.js');
  return [argv.slice(0, dashes), { command, args }];
}

/** An option before a subcommand's name would go to the default command, and be ignored. */
function refuseEarlyOptions(program: Parser, subcommand: Parser): void {
  const early = program.options.find(
    (option) => program.getOptionValueSource(option.attributeName()) === 'cli',
  );
  if (early) throw new UsageError(`Options such as ${early.long} go after “${subcommand.name()}”.`);
}

/** Commander knows only the nearest option, which for `--json` or a tool's `--a` is beside the point. */
function withHint(message: string, command: CliCommand<object>, { options }: Parser): string {
  const name = /^unknown option '--([^'=]+)/.exec(message)?.[1];
  if (name === undefined) return message;
  const isFormat = options.some(({ long, argChoices }) => long === '--format' && argChoices?.includes(name));
  const hint = isFormat ? `Use --format ${name}.` : command.unknownOptionHint?.(name);
  return hint ? `${message.trim().replace(/'$/, "'.")} ${hint}` : message;
}

/** A first word that names no server is most likely meant as a command. */
function noSuchCommand(word: string): string {
  const names = Object.keys(COMMANDS);
  const advice = didYouMean(word, names) || ` The commands are ${names.join(', ')}.`;
  return `“${word}” is neither a command nor an address such as localhost:3000/mcp, and no ${PROJECT_FILE} names it.${advice} For a stdio server, put its command after “--”.`;
}

function tellError(message: string): void {
  tell(`wirelens: ${message.trim().replace(/\s*\n\s*/g, ' ')}`);
}

function statusAfter(error: unknown, [first]: string[]): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.fine : EXIT.unusable;
  if (!(error instanceof UsageError)) throw error;
  tellError(error instanceof UnknownServer && error.word === first ? noSuchCommand(first) : error.message);
  return EXIT.unusable;
}
