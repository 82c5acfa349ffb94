import type { Engine } from '../../core/engine/engine';
import { prettyPrint } from '../../core/json/text';
import type { Input } from '../../core/net/client/driver';
import { textDraft } from '../../core/net/client/message-draft';
import { requireJsonText, requireObjectText, UsageError } from '../../core/net/usage-error';
import { connectOnce, nodeEngine } from '../client/connect';
import { attend, type Answers } from '../client/follow-operation';
import { Progress } from '../client/progress';
import { EXIT } from '../exit';
import { readTextFile } from '../inputs/files';
import { namedTargets } from '../inputs/targets';
import type { Command } from '../network/child';
import type { ConnectOptions } from '../options';
import { withSaving } from '../save/save-capture';
import { print, tell } from '../terminal';

export interface CallOptions extends ConnectOptions {
  answer?: string[];
  decline?: boolean;
  save?: string;
}

const USAGE = 'Use: wirelens call ADDRESS METHOD [PARAMS], or wirelens call METHOD [PARAMS] -- command…';

export async function call(
  words: string[],
  command: Command | undefined,
  options: CallOptions,
): Promise<number> {
  const places = words.slice(0, command ? 0 : 1);
  const [method, given, ...extra] = words.slice(places.length);
  if (!method) throw new UsageError(`The method is missing. ${USAGE}`);
  if (extra.length > 0)
    throw new UsageError(`“${extra[0]}” is one argument too many. Put PARAMS in quotes. ${USAGE}`);
  const params = method === 'message' || given === undefined ? given : paramsFrom(given);
  const answers: Answers = {
    approvals: (options.answer ?? []).map(answerFrom),
    declines: options.decline === true,
  };
  const { targets, commands } = namedTargets(places, command, options);

  const engine = nodeEngine(commands);
  return withSaving(engine, options.save, (onSuccess) =>
    connectOnce(engine, targets, async (connection, interrupted) => {
      const operation = await (method === 'message'
        ? engine.message(connection, textDraft(params ?? ''))
        : engine.request(connection, method, params));
      const card = await attend(engine, operation, answers, new Progress(engine), interrupted);
      await printResult(engine, operation);
      if (card.state !== 'completed') return EXIT.failed;
      onSuccess();
      return EXIT.fine;
    }),
  );
}

const paramsFrom = (word: string): string =>
  word.startsWith('@')
    ? requireObjectText(readTextFile(word.slice(1)), `The params in ${word.slice(1)}`)
    : requireObjectText(word, 'The params');

function answerFrom(json: string): Input {
  const text = requireJsonText(json, 'An --answer, such as \'{"ok":true}\' or \'"yes"\',');
  return text.startsWith('"') ? { type: 'text', text: JSON.parse(text) as string } : { type: 'json', text };
}

async function printResult(engine: Engine, operation: string): Promise<void> {
  const result = await engine.result(operation);
  // In JSON a carriage return is white space, and would be no JSON once escaped.
  if (result !== undefined)
    return print(process.stdout.isTTY ? prettyPrint(result) : result.replaceAll('\r', ''));
  // An error's data is often the useful part.
  const refusal = (await engine.rows({ filter: `task:${operation} kind:response is:error` })).rows.at(-1);
  if (refusal?.text.includes('"data"')) tell(refusal.text);
}
