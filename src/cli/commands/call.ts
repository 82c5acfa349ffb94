import { textDraft } from '../../core/net/client/message-draft';
import { requireObjectText } from '../../core/net/require-json';
import { UsageError } from '../../core/net/usage-error';
import { type AnswerOptions, answersFrom, withAnswers } from '../client/answers';
import { connectOnce, nodeEngine } from '../client/connect';
import { STRICT, tellFindings } from '../client/findings';
import { followOperation, outcomeLine } from '../client/follow-operation';
import { printJsonResult } from '../client/json-result';
import { EXIT } from '../exit';
import { readTextFile } from '../inputs/files';
import { namedTargets } from '../inputs/targets';
import { dialerFor } from '../inputs/tls-options';
import { type ConnectOptions, examples, SAVE, withConnecting, type CliCommand } from '../options';
import { withSaving } from '../save/with-saving';
import { tell } from '../terminal';

interface CallOptions extends ConnectOptions, AnswerOptions {
  strict?: boolean;
  save?: string;
}

const USAGE = 'Use: wirelens call ADDRESS METHOD [PARAMS], or wirelens call METHOD [PARAMS] -- command…';

const EXAMPLES = examples(
  'wirelens call localhost:3000/mcp tools/list',
  `wirelens call tools/call '{"name":"add","arguments":{"a":2}}' -- node server.js`,
  `wirelens call localhost:9999 message 'Quote 480 valves' --answer '"yes"'`,
);

export const call: CliCommand<CallOptions> = {
  define: (parser) =>
    withAnswers(withConnecting(parser))
      .summary('Send one request, and print its result as JSON.')
      .description(
        'Send one request, and print its result as JSON. PARAMS is a JSON object, or @FILE to read one (@- for stdin). For an A2A agent, the method “message” takes plain text.',
      )
      .usage('ADDRESS METHOD [PARAMS] [options], or METHOD [PARAMS] [options] -- command…')
      .argument('[args...]')
      .addOption(STRICT)
      .addOption(SAVE)
      .addHelpText('after', EXAMPLES),

  async run(args, options, serverCommand) {
    const addresses = args.slice(0, serverCommand ? 0 : 1);
    const [method, given, ...extra] = args.slice(addresses.length);
    if (!method) throw new UsageError(`The method is missing. ${USAGE}`);
    // Otherwise `call tools/list '{}'` would connect to a host named "tools".
    if (/^[{@]/.test(method)) throw new UsageError(`The address or the method is missing. ${USAGE}`);
    if (method !== 'message' && /^[\w.]+:?=/.test(given ?? ''))
      throw new UsageError(
        'call takes a method and JSON. For a tool and key=value arguments, use wirelens run.',
      );
    const named = await namedTargets(addresses, serverCommand, options);
    if (extra.length > 0)
      throw new UsageError(`“${extra[0]}” is one argument too many. Put PARAMS in quotes. ${USAGE}`);
    const params = method === 'message' || given === undefined ? given : paramsFrom(given);
    const answers = answersFrom(options);

    const engine = nodeEngine(named.commands, dialerFor(options, named.targets));
    let firstRow: number | undefined;
    const status = await withSaving(engine, options.save, (onSuccess) =>
      connectOnce(engine, named, async (connection, interrupted) => {
        const operation = await (method === 'message'
          ? engine.message(connection, textDraft(params ?? ''))
          : engine.request(connection, method, params));
        const card = await followOperation(engine, operation, answers, interrupted);
        firstRow = card.firstRow;
        tell(outcomeLine(card));
        await printJsonResult(engine, operation);
        if (engine.catalog(connection).tools.some(({ name }) => name === method) && card.state === 'failed')
          tell(
            `“${method}” is a tool, and call takes a method such as tools/call. Use wirelens run for a tool.`,
          );
        if (card.state !== 'completed') return EXIT.failed;
        onSuccess();
        return EXIT.fine;
      }),
    );
    return tellFindings(engine, status, { strict: options.strict, firstRow });
  },
};

const paramsFrom = (word: string): string =>
  word.startsWith('@')
    ? requireObjectText(readTextFile(word.slice(1)), `The params in ${word.slice(1)}`)
    : requireObjectText(word, 'PARAMS, such as \'{"name":"add"}\',');
