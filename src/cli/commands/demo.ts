import { answerPreflight, listen } from '../companion/listen';
import { EXIT, stopRequested } from '../exit';
import { withPort, type CliCommand, type PortOptions } from '../options';
import { print } from '../terminal';

export const demo: CliCommand<PortOptions> = {
  define: (parser) =>
    withPort(parser, 'serve on this port (default: any free one)').description(
      'Run the demo’s MCP server and A2A agent, and print their addresses.',
    ),

  async run(_args, { port, pageOrigin: pageOrigins = [] }) {
    // The SDKs are large, and no other command needs them.
    const { toNodeHandler } = await import('@modelcontextprotocol/node');
    const { createDemo } = await import('../../demo');
    const stopped = stopRequested();
    const origin = await listen(
      port,
      { pageOrigins, admitsLocalPages: true },
      {
        request: (request, response) => answerPreflight(request, response) || void handle(request, response),
      },
    );
    const addresses = { mcp: `${origin}/mcp`, agent: origin };
    const handle = toNodeHandler({ fetch: createDemo(addresses) });
    print(`MCP server: ${addresses.mcp}\nA2A agent:  ${addresses.agent}`);
    await stopped;
    return EXIT.fine;
  },
};
