import { setTimeout as sleep } from 'node:timers/promises';
import type { AuditOptions } from '../../core/audit/auditor';
import { withoutMuted } from '../../core/audit/report';
import type { Engine } from '../../core/engine/engine';
import { ALL_RULES } from '../../core/engine/findings/rules';
import { reportText, type ReportFormat } from '../../core/formats/report/write';
import { parseHeaderLines } from '../../core/net/header-rules';
import { UsageError } from '../../core/net/usage-error';
import { connectOnce, nodeEngine } from '../client/connect';
import { EXIT, exitOnSignal } from '../exit';
import { isSameFile, withRecording } from '../inputs/files';
import { namedTargets, namesFile } from '../inputs/targets';
import type { Command } from '../network/child';
import type { ConnectOptions } from '../options';
import { withSaving } from '../save/save-capture';
import { print, tell } from '../terminal';

export interface CheckOptions extends ConnectOptions {
  format: ReportFormat;
  secondHeader?: string[];
  replica?: string[];
  task?: string;
  mute?: string[];
  save?: string;
}

/** A server that never finishes a list is still worth a report. */
const CATALOG_PATIENCE_MS = 20_000;

export async function check(
  word: string | undefined,
  command: Command | undefined,
  options: CheckOptions,
): Promise<number> {
  if (
    (word === undefined) === (command === undefined) &&
    (word !== undefined || options.config === undefined)
  )
    throw new UsageError('Use: wirelens check ADDRESS, wirelens check FILE, or wirelens check -- command…');
  const unknown = options.mute?.find((id) => !ALL_RULES.some((rule) => rule.id === id));
  if (unknown !== undefined) throw new UsageError(`There is no rule “${unknown}”.`);
  const isFile = word !== undefined && options.config === undefined && namesFile(word);
  if (isFile && options.save !== undefined && isSameFile(word, options.save))
    throw new UsageError(`${options.save} is the file to be checked. Give --save another.`);
  const { targets, commands } = namedTargets(word === undefined || isFile ? [] : [word], command, options);
  const audit = {
    secondHeaders: parseHeaderLines(options.secondHeader ?? []),
    replicas: options.replica,
    task: options.task,
  };

  const engine = nodeEngine(commands);
  return withSaving(engine, options.save, async (onSuccess) => {
    const status = await (isFile
      ? readFile(engine, word, options)
      : connectOnce(engine, targets, (connection, interrupted) =>
          probe(engine, connection, audit, interrupted),
        ));
    if (status !== EXIT.fine) return status;
    const verdict = await printReport(engine, options);
    // Errors that it found are what it was run for.
    onSuccess();
    return verdict;
  });
}

async function readFile(
  engine: Engine,
  path: string,
  { secondHeader, replica, task }: CheckOptions,
): Promise<number> {
  if (secondHeader ?? replica ?? task)
    throw new UsageError('A file is only read. To send probes, give an address.');
  exitOnSignal();
  const remarks = await withRecording(path, async (recording) => {
    await engine.load(recording);
    return recording.remarks;
  });
  for (const remark of remarks) tell(remark);
  if (engine.totals().rows === 0) throw new UsageError(`${path} holds no MCP or A2A traffic.`);
  return EXIT.fine;
}

async function probe(
  engine: Engine,
  connection: string,
  options: AuditOptions,
  interrupted: Promise<void>,
): Promise<number> {
  let isInterrupted = false;
  void interrupted.then(() => {
    isInterrupted = true;
    engine.stopAudit(connection);
  });
  const plan = await engine.auditPlan(connection, options);
  await Promise.race([engine.wholeCatalog(connection), sleep(CATALOG_PATIENCE_MS), interrupted]);
  if (plan.length > 0) tell(['These probes call no tool and change nothing:', ...plan].join('\n  '));
  if (!isInterrupted) await engine.audit(connection, options);
  if (isInterrupted) tell('Stopped. There is no report.');
  return isInterrupted ? EXIT.failed : EXIT.fine;
}

async function printReport(engine: Engine, { format, mute = [] }: CheckOptions): Promise<number> {
  const report = withoutMuted(await engine.report(), mute);
  print(reportText(report, format));
  return report.findings.some(({ level }) => level === 'error') ? EXIT.failed : EXIT.fine;
}
