import { InvalidArgumentError } from 'commander';
import { MAX_TAP_NAME } from '../../core/capture/connection-records';
import { SERVER_NAME } from '../../core/formats/project/name';
import { httpUrl } from '../../core/net/address';
import { namedTargets } from '../inputs/targets';
import { ENV, examples, parsePort, SAVE, withHeaders, withPage, withTls, type CliCommand } from '../options';
import type { TapOptions } from '../tap/tap';

const EXAMPLES = examples(
  'wirelens tap localhost:3000/mcp --listen 3001',
  'wirelens tap --save today.wirelens -- node server.js',
  'wirelens tap localhost:3000/mcp --fault "tool:quote => status 503 once"',
);

function parseName(text: string): string {
  const name = text.trim();
  if (name === '' || name.length > MAX_TAP_NAME)
    throw new InvalidArgumentError(`A name has 1 to ${MAX_TAP_NAME} characters.`);
  return name;
}

/** As with OTEL_EXPORTER_OTLP_ENDPOINT, an origin alone stands for its /v1/traces. */
function parseCollector(text: string): URL {
  const url = httpUrl(text);
  if (!url) throw new InvalidArgumentError('A collector’s address looks like http://localhost:4318.');
  if (url.pathname === '/') url.pathname = '/v1/traces';
  return url;
}

export const tap: CliCommand<TapOptions & { env?: string; split?: boolean; home?: string }> = {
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
      .option('--otlp <url>', 'send masked spans to this OpenTelemetry collector, over HTTP', parseCollector)
      .addOption(ENV)
      .option('--listen <port>', 'accept the client on this port (default: any free one)', parsePort)
      .option('--no-oauth', 'pass OAuth challenges and metadata on unchanged')
      .option('--split', 'let the word after “--” be a whole command line, as Cursor and Zed do')
      .option('--home <folder>', 'look for the companion in this folder, instead of $WIRELENS_HOME')
      .option(
        '--fault <rule>',
        'fail matching messages: FILTER => delay MS, error CODE, status N, drop, cut or duplicate, and then “once” or “3 times” (repeatable)',
        (rule: string, rules: string[] | undefined) => [...(rules ?? []), rule],
      )
      .addHelpText('after', EXAMPLES),

  async run([server], options, serverCommand) {
    const { tap: runTap } = await import('../tap/tap');
    // The server must not inherit what --home sets.
    const inherited = { ...process.env };
    if (options.home !== undefined) process.env.WIRELENS_HOME = options.home;
    if (serverCommand) {
      const { withNodeOptions, withSplitCommand, withUsablePath } = await import('../inputs/server-command');
      const meant = options.split ? withSplitCommand(serverCommand) : serverCommand;
      return runTap(server, { ...withUsablePath(meant), inherited: withNodeOptions(inherited) }, options);
    }
    if (server === undefined || !SERVER_NAME.test(server)) return runTap(server, undefined, options);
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
