import { clock } from '../../browser/clock';
import type { Diagnosis } from '../../core/capture/records';
import { createEngine, type Engine } from '../../core/engine/engine';
import { prettyPrint } from '../../core/json/text';
import type { Input } from '../../core/net/driver';
import { textDraft } from '../../core/net/message-draft';
import { sleep } from '../../core/net/ports';
import { requireJsonText, requireObjectText, UsageError } from '../../core/net/usage-error';
import { EXIT, stopRequested } from '../exit';
import type { Command } from '../network/child';
import { nodeNetwork } from '../network/node-network';
import type { ConnectOptions } from '../options';
import { readTextFile } from '../read-file';
import { namedTargets } from '../targets';
import { inert, print } from '../terminal';
import { attend, type Answers } from './attend';
import { Progress } from './progress';

export interface CallOptions extends ConnectOptions {
  answer?: string[];
  decline?: boolean;
}

const USAGE = 'Use: wirelens call ADDRESS METHOD [PARAMS], or wirelens call METHOD [PARAMS] -- command…';
/** For a server that never answers the request that ends its session. */
const FAREWELL_MS = 3000;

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
  const text = given?.startsWith('@') ? readTextFile(given.slice(1)) : given;
  const params = method === 'message' || text === undefined ? text : requireObjectText(text, 'The params');
  const answers: Answers = {
    approvals: (options.answer ?? []).map(answerFrom),
    declines: options.decline === true,
  };
  const { targets, commands } = namedTargets(places, command, options);
  if (targets.length > 1)
    throw new UsageError('With --config, name one of its servers in place of the address.');

  const { address, headers, pins } = targets[0]!;
  const engine = createEngine({ networks: { direct: nodeNetwork({ commands }) }, clock });
  const interrupted = stopRequested();
  const connected = await Promise.race([engine.connect(address, headers, pins), interrupted]);
  if (!connected) return EXIT.failed;
  if ('diagnosis' in connected) throw new UsageError(inOneLine(connected.diagnosis));

  const connection = connected.connection.id;
  try {
    const operation = await (method === 'message'
      ? engine.message(connection, textDraft(params ?? ''))
      : engine.request(connection, method, params));
    const card = await attend(engine, operation, answers, new Progress(engine), interrupted);
    await printResult(engine, operation);
    return card.state === 'completed' ? EXIT.fine : EXIT.failed;
  } finally {
    await Promise.race([engine.disconnect(connection), sleep(clock, FAREWELL_MS)]);
  }
}

function answerFrom(json: string): Input {
  const text = requireJsonText(json, 'An --answer, such as \'{"ok":true}\' or \'"yes"\',');
  return text.startsWith('"') ? { type: 'text', text: JSON.parse(text) as string } : { type: 'json', text };
}

async function printResult(engine: Engine, operation: string): Promise<void> {
  const result = await engine.result(operation);
  if (result !== undefined) print(process.stdout.isTTY ? inert(prettyPrint(result)) : result);
}

const inOneLine = ({ title, cause, status, body, retry, action }: Diagnosis): string => {
  const evidence = [status, body].filter((fact) => fact && fact !== 'no response').join(': ');
  const origin = retry?.pins?.trustedOrigins?.[0];
  const advice = origin
    ? `Add --trust ${origin} if you do.`
    : action.replace(/^Enter a valid bearer.*/, 'Give them with --header.');
  return [`${title}.`, cause, evidence && `(${evidence})`, advice].filter(Boolean).join(' ');
};
