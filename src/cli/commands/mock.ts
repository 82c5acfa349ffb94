import { Option } from 'commander';
import { clock } from '../../browser/clock';
import { MODERN_REVISION } from '../../core/mcp/revisions';
import type { MockServer } from '../../core/mock';
import { quoted } from '../../core/model/phrases';
import { UsageError } from '../../core/net/usage-error';
import { EXIT, stopRequested } from '../exit';
import { withRecording } from '../inputs/files';
import { examples, withPort, type CliCommand, type PortOptions } from '../options';
import { print, tell } from '../terminal';

interface MockOptions extends PortOptions {
  stdio?: boolean;
  pace: 'instant' | 'recorded';
  server?: string;
  protocolVersion?: string;
}

const namesOf = (servers: MockServer[]): string => servers.map(({ name }) => quoted(name)).join(', ');

function chosen(all: MockServer[], { server, stdio }: MockOptions): MockServer[] {
  const named = all.filter(({ name }) => name === (server ?? name));
  if (named.length === 0)
    throw new UsageError(`The capture has no server ${quoted(server!)}. It has ${namesOf(all)}.`);
  if (!stdio) return named;
  const usable = named.filter(({ protocol }) => protocol === 'mcp');
  if (usable.length === 0)
    throw new UsageError('Only MCP runs over stdio, and this is an A2A agent. Leave out --stdio.');
  if (usable.length > 1 && server === undefined)
    throw new UsageError(`--stdio serves one server. Choose with --server: ${namesOf(usable)}.`);
  return usable;
}

export const mock: CliCommand<MockOptions> = {
  define: (parser) =>
    withPort(parser, 'serve on this port (default: any free one)')
      .description('Serve a capture as a mock of the servers in it.')
      .argument('<capture>', 'a capture, a HAR file or a JSON-RPC log')
      .addOption(new Option('--stdio', 'serve MCP on stdin and stdout').conflicts(['port', 'pageOrigin']))
      .addOption(
        new Option('--pace <pace>', 'play streams at once, or with their recorded pauses')
          .choices(['instant', 'recorded'])
          .default('instant'),
      )
      .option('--server <name>', 'serve only this one of the capture’s servers')
      .addOption(
        new Option(
          '--protocol-version <version>',
          'also offer this revision of MCP, for a client that cannot fall back to the recorded one',
        ).choices([MODERN_REVISION]),
      )
      .addHelpText(
        'after',
        examples(
          'wirelens mock session.wirelens --port 3000',
          'wirelens mock session.wirelens --pace recorded',
          'wirelens -- wirelens mock session.wirelens --stdio',
        ),
      ),

  async run([path], options, serverCommand) {
    if (serverCommand) throw new UsageError('A mock starts no server. Leave out what follows --.');
    const { createMocks, unfinishedText } = await import('../../core/mock');
    const pace = options.pace === 'recorded' ? options.pace : undefined;
    const offersModern = options.protocolVersion !== undefined;
    const all = await withRecording(path!, async (recording) => {
      const servers = await createMocks(recording, { clock, pace, offersModern, onMiss: tell });
      for (const remark of recording.remarks) tell(remark);
      return servers;
    });
    const servers = chosen(all, options);
    const warning = unfinishedText(servers);
    if (warning) tell(warning);
    const stopped = stopRequested();
    if (options.stdio) {
      const { serveStdio } = await import('../mock/stdio');
      await Promise.race([serveStdio(servers[0]!, process.stdin, process.stdout), stopped]);
      return EXIT.fine;
    }
    const { serveHttp } = await import('../mock/http');
    const served = await serveHttp(servers, options.port, options.pageOrigin ?? []);
    for (const [{ protocol, name, endpoint }, address] of served.addresses)
      print(
        `${protocol === 'mcp' ? 'MCP server:' : 'A2A agent: '} ${address}  ${quoted(name)}, ${endpoint.speaks}`,
      );
    await stopped;
    served.close();
    return EXIT.fine;
  },
};
