import type { Command as Parser } from 'commander';
import { CLIENT, examples, type CliCommand } from '../options';
import type { WrapOptions } from '../wrap/rewrite';

const withConfig = (parser: Parser): Parser =>
  parser
    .argument('<config>', 'the MCP config of Claude, VS Code, Cursor, Codex, Gemini CLI or Zed')
    .option('--write', 'change the file, instead of printing the result')
    .option('--show-secrets', 'print the whole config unmasked, even to a terminal or a pipe');

export const wrap: CliCommand<WrapOptions> = {
  define: (parser) =>
    withConfig(parser)
      .description('Put a tap before each server in a client’s config.')
      .option('--http', 'also point URLs at local ports, which work only while wirelens is running')
      .addOption(CLIENT)
      .addHelpText(
        'after',
        examples('wirelens wrap ~/.cursor/mcp.json', 'wirelens wrap ~/.codex/config.toml --write --http'),
      ),

  run: async ([path], options) => (await import('../wrap/rewrite')).wrapFile(path!, options),
};

export const unwrap: CliCommand<WrapOptions> = {
  define: (parser) =>
    withConfig(parser)
      .description('Take the taps that wrap put in out of a client’s config.')
      .addHelpText('after', examples('wirelens unwrap ~/.cursor/mcp.json --write')),

  run: async ([path], options) => (await import('../wrap/rewrite')).unwrapFile(path!, options),
};
