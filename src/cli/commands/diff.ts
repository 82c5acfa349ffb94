import { Option } from 'commander';
import { clock } from '../../browser/clock';
import { catalogDiffText, DIFF_FORMATS } from '../../core/formats/report/catalog-diff';
import { sliceBreaks } from '../../core/net/ports/time-slices';
import { UsageError } from '../../core/net/usage-error';
import { EXIT } from '../exit';
import { filesAmong } from '../inputs/targets';
import { liveCatalog, type NamedCatalog, pickCatalog, recordedCatalogs } from '../items/catalog-source';
import { type CliCommand, type ConnectOptions, examples, withConnecting } from '../options';
import { print } from '../terminal';

interface DiffOptions extends ConnectOptions {
  format: (typeof DIFF_FORMATS)[number];
  server?: string;
}

const EXAMPLES = examples(
  'wirelens diff https://shop.example/mcp localhost:3000/mcp',
  'wirelens list --save baseline.wirelens -- node server.js   # once, to commit',
  'wirelens diff baseline.wirelens -- node server.js',
);

export const diff: CliCommand<DiffOptions> = {
  define: (parser) =>
    withConnecting(
      parser
        .addOption(
          new Option('--format <format>', 'markdown suits a pull request')
            .choices(DIFF_FORMATS)
            .default('text'),
        )
        .option('--server <name>', 'which server is meant, in a capture that holds several'),
    )
      .summary('Compare two catalogs or agent cards, and say what breaks clients.')
      .description(
        'Compare two catalogs or agent cards, and say which changes break clients. OLD and NEW are each an address, a name in wirelens.json or in --config, or a capture. It calls no tool. The exit status is 1 if a change breaks clients.',
      )
      .usage('OLD NEW [options], or OLD [options] -- command…')
      .argument('[sides...]')
      .addHelpText('after', EXAMPLES),

  async run(words, options, command) {
    if (words.length + (command ? 1 : 0) !== 2)
      throw new UsageError('Name two catalogs. Use: wirelens diff OLD NEW, or wirelens diff OLD -- command…');
    const files = await filesAmong(words, options);
    function read(word: string | undefined): Promise<NamedCatalog[]> {
      if (word === undefined) return liveCatalog({ names: [], command, options });
      return files.includes(word)
        ? recordedCatalogs(word)
        : liveCatalog({ names: [word], command: undefined, options });
    }
    const [olds, news] = [await read(words[0]), await read(words[1])];
    const old = pickCatalog(words[0]!, olds, news, options.server);
    const now = pickCatalog(words[1]!, news, olds, options.server);
    if (old.protocol !== now.protocol)
      throw new UsageError('One is an MCP server and the other an A2A agent, so they cannot be compared.');

    const { compareCatalogs } = await import('../../core/engine/compare/catalogs');
    const pause = sliceBreaks(clock);
    const comparison = await compareCatalogs(old, now, { pause, ignoresOrder: true, sides: ['OLD', 'NEW'] });
    print(catalogDiffText(comparison, options.format));
    if (comparison.breaks.length > 0) return EXIT.failed;
    // What a list lacks may have been removed, and a baseline with no item vouches for nothing.
    const fates = [...old.byName.keys()].map((name) => comparison.fates.get(name));
    const isEmpty =
      comparison.caveat !== undefined && [...old.byName.keys()].every((name) => name === 'server');
    return fates.includes('not compared') || isEmpty ? EXIT.unusable : EXIT.fine;
  },
};
