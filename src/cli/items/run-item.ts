/** What `wirelens run` does. */
import type { Engine } from '../../core/engine/engine';
import type { CardView } from '../../core/engine/operations';
import { didYouMean } from '../../core/model/nearest';
import { isWaiting } from '../../core/model/operations/states';
import { UsageError } from '../../core/net/usage-error';
import { type AnswerOptions, type Answers, answersFrom } from '../client/answers';
import { connectOnce, nodeEngine } from '../client/connect';
import { type FindingOptions, tellFindings } from '../client/findings';
import { followOperation, outcomeLine } from '../client/follow-operation';
import { printJsonResult } from '../client/json-result';
import { Prompter } from '../client/prompter';
import { EXIT } from '../exit';
import { isSavedCall, mayBeAddress, type ReadyCall, savedCall, savedCallNames } from '../inputs/saved-call';
import { namedTargets } from '../inputs/targets';
import { dialerFor } from '../inputs/tls-options';
import type { Command } from '../network/child';
import type { ConnectOptions } from '../options';
import { withSaving } from '../save/with-saving';
import { tell } from '../terminal';
import { runCommand, type ServerWords } from './command-line';
import { withoutOtherItems } from './item-findings';
import type { Addressing } from './message';
import { Output } from './output';
import { PartFiles } from './part-files';
import { type Link, send } from './send';

export interface RunOptions extends ConnectOptions, AnswerOptions, Addressing {
  format: 'text' | 'json';
  strict?: boolean;
  force?: boolean;
  output?: string;
  save?: string;
}

const USAGE = 'Use: wirelens run SERVER NAME [key=value…], or wirelens run NAME [key=value…] -- command…';

export async function runItem(
  args: string[],
  command: Command | undefined,
  options: RunOptions,
): Promise<number> {
  if (args.length === 0) throw new UsageError(`Name what to run. ${USAGE}`);
  const answers = answersFrom(options);
  const isSaved = !command && (args.length === 1 || (await isSavedCall(args[0]!, options)));
  const saved = isSaved ? await requireSavedCall(args[0]!, options) : undefined;
  const server = { names: command ? [] : [saved?.server ?? args[0]!], command, options };
  const named = saved?.named ?? (await namedTargets(server.names, command, options));
  const files = new PartFiles(options.output);
  const engine = nodeEngine(named.commands, dialerFor(options, named.targets));
  const output = options.format === 'text' ? new Output(engine, files) : undefined;

  const findings: FindingOptions = { strict: options.strict };
  const status = await withSaving(engine, options.save, (onSuccess) =>
    connectOnce(engine, named, async (connection, interrupted) => {
      const link = { engine, connection, interrupted };
      const sent = await send(link, args.slice(server.names.length), saved, options);
      if (!sent) {
        tell('Stopped while the server was listing what it has. No call was sent.');
        return EXIT.failed;
      }
      const card = await followAndAsk(link, sent.operation, answers, output);
      findings.firstRow = card.firstRow;
      if (sent.item) findings.isWanted = withoutOtherItems(engine, sent.item);
      if (!output) await printJsonResult(engine, sent.operation);
      const isReasonShown = (await output?.finish(card)) ?? false;
      await tellWayOn(engine, card, server, isReasonShown && process.stdout.isTTY);
      if (card.state !== 'completed') return EXIT.failed;
      onSuccess();
      return EXIT.fine;
    }),
  );
  return tellFindings(engine, status, findings);
}

async function requireSavedCall(name: string, options: RunOptions): Promise<ReadyCall> {
  const saved = await savedCall(name, options);
  if (saved) return saved;
  const meant = didYouMean(name, await savedCallNames(options));
  if (!meant && mayBeAddress(name))
    throw new UsageError(
      `Add what to run: a name that wirelens list shows, or a message for an agent. ${USAGE}`,
    );
  throw new UsageError(
    `There is no saved call “${name}”.${meant || ` If that is a server, add a name that wirelens list shows. ${USAGE}`}`,
  );
}

/** The user is asked only if both the keyboard and the prompt are a terminal's. */
async function followAndAsk(
  { engine, interrupted }: Link,
  operation: string,
  answers: Answers,
  output: Output | undefined,
): Promise<CardView> {
  let prompter: Prompter | undefined;
  const ask: Answers['ask'] = async (question, gone) =>
    process.stderr.isTTY && process.stdin.isTTY
      ? (prompter ??= new Prompter()).ask(question, gone)
      : undefined;
  try {
    return await followOperation(
      engine,
      operation,
      { ...answers, ask },
      interrupted,
      output?.stream.bind(output),
    );
  } finally {
    prompter?.close();
  }
}

/** An agent keeps its task and its conversation, so a later command can go on with either. */
async function tellWayOn(
  engine: Engine,
  card: CardView,
  server: ServerWords,
  isReasonOnScreen: boolean,
): Promise<void> {
  const { isAgent, state, taskId, contextId } = card;
  const context = contextId === undefined ? [] : [`--context=${contextId}`];
  if (isAgent && isWaiting(state) && taskId !== undefined) {
    const command = await runCommand(engine, server, ['Your answer', `--task=${taskId}`, ...context]);
    return tell(`The task is waiting for an answer. Send it with:\n${command}`);
  }
  if (state !== 'completed') tell(isReasonOnScreen ? state : outcomeLine(card));
  else if (isAgent && contextId !== undefined)
    tell(
      `To go on with this conversation:\n${await runCommand(engine, server, ['Your message', ...context])}`,
    );
}
