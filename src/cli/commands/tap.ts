import { InvalidArgumentError } from 'commander';
import { SERVER_NAME } from '../../core/formats/project/name';
import { namedTargets } from '../inputs/targets';
import { ENV, examples, parsePort, SAVE, withHeaders, withPage, withTls, type CliCommand } from '../options';
import type { TapOptions } from '../tap/tap';

const EXAMPLES = examples(
  'wirelens tap localhost:3000/mcp --listen 3001',
  'wirelens tap --save today.wirelens -- node server.js',
);

const MAX_NAME_LENGTH = 100;

function parseName(text: string): string {
  const name = text.trim();
  if (name === '' || name.length > MAX_NAME_LENGTH)
    throw new InvalidArgumentError(`A name has 1 to ${MAX_NAME_LENGTH} characters.`);
  return name;
}

export const tap: CliCommand<TapOptions & { env?: string }> = {
  define: (parser) =>
    withTls(withHeaders(withPage(parser)))
      .description('Proxy another client’s traffic to a server, and show it in the page.')
      .usage('ADDRESS [options], or [options] -- command…')
      .argument('[address]')
      .option(
        '--name <name>',
        'what the page calls the server (default: the name that it gives itself)',
        parseName,
      )
      .option('--caller <name>', 'what the page calls the client, such as another tap’s --name', parseName)
      .addOption(SAVE)
      .addOption(ENV)
      .option('--listen <port>', 'accept the client on this port (default: any free one)', parsePort)
      .option('--no-oauth', 'pass OAuth challenges and metadata on unchanged')
      .addHelpText('after', EXAMPLES),

  async run([server], options, serverCommand) {
    const { tap: runTap } = await import('../tap/tap');
    if (server === undefined || serverCommand || !SERVER_NAME.test(server))
      return runTap(server, serverCommand, options);
    const { targets, commands } = await namedTargets([server], undefined, {
      env: options.env,
      header: options.header,
    });
    const [command] = commands.values();
    const { address, headers } = targets[0]!;
    const named = { name: server, ...options };
    if (command) return runTap(undefined, command, named);
    return runTap(address, undefined, { ...named, header: headers.map((pair) => pair.join(': ')) });
  },
};
