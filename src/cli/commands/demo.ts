import { InvalidArgumentError } from 'commander';
import { httpUrl } from '../../core/net/address';
import { answerPreflight, listen } from '../companion/listen';
import { EXIT, stopRequested } from '../exit';
import { withPort, type CliCommand, type PortOptions } from '../options';
import { print } from '../terminal';

interface DemoOptions extends PortOptions {
  toolsUrl?: string;
  pricingUrl?: string;
}

function parseUrl(text: string): string {
  if (!httpUrl(text)) throw new InvalidArgumentError('Give an address such as http://127.0.0.1:7001/mcp.');
  return text;
}

export const demo: CliCommand<DemoOptions> = {
  define: (parser) =>
    withPort(parser, 'serve on this port (default: any free one)')
      .description('Run the demo’s MCP server and two A2A agents, and print their addresses.')
      .option(
        '--tools-url <url>',
        'have the quoting agent call the MCP server here, such as at a tap',
        parseUrl,
      )
      .option('--pricing-url <url>', 'have the quoting agent call the pricing agent here', parseUrl),

  async run(_args, { port, pageOrigin: pageOrigins = [], toolsUrl, pricingUrl }) {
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
    const addresses = { mcp: `${origin}/mcp`, agent: origin, quoting: `${origin}/quoting` };
    const via = (url: string | undefined) => (url ? { url, fetch } : undefined);
    const upstreams = { tools: via(toolsUrl), pricing: via(pricingUrl) };
    const handle = toNodeHandler({ fetch: createDemo(addresses, { upstreams }) });
    print(`MCP server: ${addresses.mcp}\nA2A agent:  ${addresses.agent}`);
    print(`Quoting agent, which calls both: ${addresses.quoting}`);
    await stopped;
    return EXIT.fine;
  },
};
