import { Option } from 'commander';
import { joined } from '../../core/model/phrases';
import { UsageError } from '../../core/net/usage-error';
import { tellFindings } from '../client/findings';
import { EXIT } from '../exit';
import { catalogProblem } from '../items/find-item';
import { countsText, listingJson, listingText } from '../items/listing';
import { withItems } from '../items/read-catalog';
import {
  type CliCommand,
  type ConnectOptions,
  examples,
  SAVE,
  SERVER_HELP,
  withConnecting,
} from '../options';
import { print, tell } from '../terminal';

const EXAMPLES = examples(
  'wirelens list localhost:3000/mcp',
  'wirelens list -- node server.js | grep -i order',
  'wirelens describe localhost:3000/mcp quote   # then read about one item',
);

export const list: CliCommand<ConnectOptions & { format: 'text' | 'json'; save?: string }> = {
  define: (parser) =>
    withConnecting(
      parser
        .addOption(
          new Option('--format <format>', 'json has whole descriptions and schemas')
            .choices(['text', 'json'])
            .default('text'),
        )
        .addOption(SAVE),
    )
      .summary('Print one line for each tool, resource, prompt or skill.')
      .description(`Print one line for each tool, resource, template, prompt or skill. ${SERVER_HELP}`)
      .usage('SERVER [options], or [options] -- command…')
      .argument('[server...]')
      .addHelpText('after', EXAMPLES),

  run(names, options, command) {
    const count = names.length + (command ? 1 : 0);
    if (count > 1 || (count === 0 && options.config === undefined))
      throw new UsageError('Name one server. Use: wirelens list SERVER, or wirelens list -- command…');
    return withItems(
      { names, command, options },
      async (items, engine, connection) => {
        if (options.format === 'json') print(listingJson(items));
        else if (items.length > 0) print(listingText(items, process.stdout.columns || undefined));
        const { name } = engine.connections().find(({ id }) => id === connection)!;
        tell(joined(name, countsText(items) || 'lists nothing'));
        const problem = catalogProblem(engine, connection);
        if (problem) tell(problem);
        return tellFindings(engine, problem ? EXIT.failed : EXIT.fine);
      },
      options.save,
    );
  },
};
