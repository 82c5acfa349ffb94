import { Option } from 'commander';
import { STRICT } from '../client/findings';
import { type CliCommand, examples, repeated, withConnecting } from '../options';
import type { TestOptions } from '../testing/options';

const EXAMPLES = examples(
  'wirelens test                                      # the saved calls that have an "expect"',
  'wirelens test checkout.wirelens localhost:3000/mcp',
  'wirelens test checkout.wirelens --ignore eta -- node server.js',
  'wirelens test checkout.wirelens shop --format junit > junit.xml',
);

export const test: CliCommand<TestOptions> = {
  define: (parser) =>
    withConnecting(
      parser
        .option(
          '--ignore <path>',
          'a path, or its end, whose differences do not count; * is any key or index',
          repeated,
        )
        .option('--list-ignored', 'list each id, time or other difference that did not count')
        .option('--update', 'accept what the server answers now, in the capture or in wirelens.json')
        .option('--allow-destructive', 'also call tools that say destructiveHint: true')
        .option(
          '--root <folder>',
          'give an MCP server this root, if it asks for roots (repeatable)',
          repeated,
        )
        .option('--server <name>', 'whose calls to run, in a capture that holds several servers')
        .addOption(
          new Option('--format <format>', 'for reading, or for CI')
            .choices(['text', 'json', 'junit'])
            .default('text'),
        )
        .addOption(STRICT),
    )
      .summary('Run a capture’s calls again, or the saved calls, and compare the results.')
      .description(
        'Run a capture’s calls again on SERVER, with its answers, steers and cancels, and compare the results. Fresh ids and times do not count. Without a capture, run the calls of wirelens.json that have an "expect", or only those of the given NAMEs of calls or servers. The calls are real. The exit status is 1 if a test fails, and 2 if none could run.',
      )
      .usage('CAPTURE SERVER [options], or CAPTURE [options] -- command…, or [NAME…] [options]')
      .argument('[args...]')
      .addHelpText('after', EXAMPLES),

  run: async (words, options, command) =>
    (await import('../testing/run-tests')).runTests(words, command, options),
};
